package check

import (
	"slices"

	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// deployment is a subject's place among the others.
type deployment struct {
	parent   *subject
	resource *template.Resource // its AWS::CloudFormation::Stack in the parent
	children []*subject
	after    []*subject
	// accountNames holds the role names seen so far in the stacks that are known
	// to share its account.
	accountNames map[string]string
}

func link(stacks []*Stack) []*subject {
	all := make([]*subject, len(stacks))
	of := map[*Stack]*subject{}
	for i, stack := range stacks {
		all[i] = newSubject(stack)
		of[stack] = all[i]
	}
	for _, s := range all {
		for _, r := range s.Template.Resources {
			if child := of[s.Nested[r.ID]]; child != nil && child.parent == nil && child != s.root() {
				child.parent, child.resource = s, r
				s.children = append(s.children, child)
			}
		}
		for _, earlier := range s.After {
			if of[earlier] != nil && earlier.Account == s.Account {
				s.after = append(s.after, of[earlier])
			}
		}
	}

	byAccount := map[string]map[string]string{}
	for _, s := range all {
		root := s.root()
		if root.accountNames == nil {
			if root.Account == "" || byAccount[root.Account] == nil {
				byAccount[root.Account] = map[string]string{}
			}
			root.accountNames = byAccount[root.Account]
		}
		s.accountNames = root.accountNames
	}
	return all
}

func (s *subject) root() *subject {
	for s.parent != nil {
		s = s.parent
	}
	return s
}

// unconditional reports whether the stack is deployed whenever its root is.
func (s *subject) unconditional() bool {
	return s.parent == nil || len(s.resource.When) == 0 && s.parent.unconditional()
}

// declarers returns the resources that declare a role, nested stacks included.
func (s *subject) declarers(spec role.Spec) []*template.Resource {
	var found []*template.Resource
	for _, d := range s.declarations {
		if d.spec.Is(spec) && !slices.Contains(found, d.resource) {
			found = append(found, d.resource)
		}
	}
	for _, child := range s.children {
		if len(child.declarers(spec)) > 0 {
			found = append(found, child.resource)
		}
	}
	return found
}

// provided reports whether a role is there before the stack's deploy starts.
func (s *subject) provided(spec role.Spec, visited map[*subject]bool) bool {
	if visited[s] {
		return false
	}
	visited[s] = true
	if slices.Contains(s.Elsewhere, spec.Service) {
		return true
	}
	if p := s.parent; p != nil {
		return p.graph.after(p.declarers(spec))[s.resource] || p.provided(spec, visited)
	}
	return slices.ContainsFunc(s.after, func(earlier *subject) bool {
		return len(earlier.declarers(spec)) > 0 || earlier.provided(spec, visited)
	})
}
