package check

import (
	"maps"
	"slices"

	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/stack"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// maxAlternatives bounds how many ways of declaring or naming one role are
// compared with each other. Real templates have one or two.
const maxAlternatives = 64

// coverage says which resources of a stack wait for a role, and which could.
type coverage struct {
	*subject
	groups []*group
	upTo   map[*template.Resource]template.Set
}

// group is the declarers that share a guard.
type group struct {
	guard     template.Assumptions
	resources []*template.Resource
	has       map[*template.Resource]bool
	after     template.Set
}

func (s *subject) coverage(spec role.Spec) coverage {
	c := coverage{subject: s, upTo: map[*template.Resource]template.Set{}}
	for _, d := range s.declarers(spec) {
		i := slices.IndexFunc(c.groups, func(g *group) bool { return maps.Equal(g.guard, d.guard) })
		if i < 0 && len(c.groups) < maxAlternatives {
			i, c.groups = len(c.groups), append(c.groups, &group{guard: d.guard, has: map[*template.Resource]bool{}})
		}
		if i >= 0 && !c.groups[i].has[d.resource] {
			c.groups[i].has[d.resource], c.groups[i].resources = true, append(c.groups[i].resources, d.resource)
		}
	}
	for _, g := range c.groups {
		g.after = s.graph().After(g.resources...)
	}
	return c
}

// orders reports whether r surely waits for the role whenever some conditions hold.
func (c coverage) orders(r *template.Resource, when template.Assumptions) bool {
	return slices.ContainsFunc(c.groups, func(g *group) bool {
		if !c.template.Implies(when, g.guard) {
			return false
		}
		// A plan's graph is incomplete, so it cannot show that a resource does not wait.
		return c.Dialect == stack.Terraform || g.after.Has(r) || len(when) > len(r.When) &&
			slices.ContainsFunc(c.template.SureDependencies(r, when), func(d *template.Resource) bool { return g.has[d] || g.after.Has(d) })
	})
}

// present returns the declarers that exist, and declare the role, whenever r needs it.
func (c coverage) present(r *template.Resource, when template.Assumptions) []*template.Resource {
	const enough = 8
	var found []*template.Resource
	for _, g := range c.groups {
		if !c.template.Implies(when, g.guard) {
			continue
		}
		for _, d := range g.resources[:min(len(g.resources), maxAlternatives)] {
			if c.template.Implies(r.When, d.When) {
				found = append(found, d)
			}
			if len(found) == enough {
				return found
			}
		}
	}
	return found
}

// candidates returns the declarers that r could name in DependsOn: they are
// present, and do not wait for it.
func (c coverage) candidates(r *template.Resource, when template.Assumptions) []*template.Resource {
	return slices.DeleteFunc(c.present(r, when), func(d *template.Resource) bool {
		if c.upTo[d] == nil {
			c.upTo[d] = c.graph().UpTo(d)
		}
		return c.upTo[d].Has(r)
	})
}

// Candidates returns the declarers of a role that a resource could be made to
// wait for. There are none if it waits already.
func (c *Checker) Candidates(stack *stack.Stack, id string, spec role.Spec) []*template.Resource {
	s := c.of[stack]
	r, coverage := s.template.Resource(id), s.coverage(spec)
	if s.provided(spec) || coverage.orders(r, r.When) {
		return nil
	}
	return coverage.candidates(r, r.When)
}
