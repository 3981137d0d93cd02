package check

import (
	"slices"
	"sync"

	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/stack"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// relations are a subject's place among the others.
type relations struct {
	parents, children []nesting
	after             []*subject
}

// nesting is a resource of a parent that deploys a child.
type nesting struct {
	parent, child *subject
	id            string
}

func (n nesting) resource() *template.Resource { return n.parent.template.Resource(n.id) }

// New returns a checker of stacks. Nested and earlier stacks count only if they
// are in the list too.
func New(stacks ...*stack.Stack) *Checker {
	c := &Checker{of: map[*stack.Stack]*subject{}, provided: map[provision]bool{}}
	c.makers, c.roles = sync.OnceValue(c.findMakers), sync.OnceValue(c.indexRoles)
	for _, st := range stacks {
		s := &subject{Stack: st, checker: c}
		s.read(st.Template)
		c.subjects, c.of[st] = append(c.subjects, s), s
	}
	for _, s := range c.subjects {
		for _, r := range s.template.Resources {
			if child := c.of[s.Nested[r.ID]]; child != nil && !slices.Contains(s.family(), child) {
				n := nesting{s, child, r.ID}
				s.children, child.parents = append(s.children, n), append(child.parents, n)
			}
		}
		for _, earlier := range s.After {
			if c.of[earlier] != nil && earlier.Account == s.Account {
				s.after = append(s.after, c.of[earlier])
			}
		}
	}
	return c
}

// Order returns the stacks, each after its parents and those deployed before it.
func (c *Checker) Order() []*stack.Stack {
	var order []*stack.Stack
	seen := map[*subject]bool{}
	var visit func(*subject)
	visit = func(s *subject) {
		if seen[s] {
			return
		}
		seen[s] = true
		for _, n := range s.parents {
			visit(n.parent)
		}
		for _, earlier := range s.after {
			visit(earlier)
		}
		order = append(order, s.Stack)
	}
	for _, s := range c.subjects {
		visit(s)
	}
	return order
}

// closure returns start and all that next leads to from it, each once.
func closure(start []*subject, next func(*subject) []*subject) []*subject {
	var all []*subject
	seen := map[*subject]bool{}
	for queue := slices.Clone(start); len(queue) > 0; queue = queue[1:] {
		if s := queue[0]; !seen[s] {
			seen[s], all, queue = true, append(all, s), append(queue, next(s)...)
		}
	}
	return all
}

// family returns the stack and all that it is nested in.
func (s *subject) family() []*subject {
	return closure([]*subject{s}, func(s *subject) (parents []*subject) {
		for _, n := range s.parents {
			parents = append(parents, n.parent)
		}
		return parents
	})
}

// root returns the top-level stack of its first parent.
func (s *subject) root() *subject {
	for len(s.parents) > 0 {
		s = s.parents[0].parent
	}
	return s
}

// unconditional reports whether the stack is deployed whenever its root is.
func (s *subject) unconditional() bool {
	return len(s.parents) == 0 || s.parents[0].resource().Condition == "" && s.parents[0].parent.unconditional()
}

// deployedWith reports whether two stacks are of one deployment, and may be in
// one account.
func (s *subject) deployedWith(other *subject) bool {
	a, b := s.root(), other.root()
	if a.Deployment != "" && a.Deployment == b.Deployment {
		return a.Account == b.Account || a.Account == "" || b.Account == ""
	}
	ours := s.family()
	return slices.ContainsFunc(other.family(), func(theirs *subject) bool { return slices.Contains(ours, theirs) })
}

// follows reports whether the stack starts only when another has been deployed.
func (s *subject) follows(other *subject) bool {
	earlier := closure(s.root().after, func(s *subject) []*subject { return s.after })
	return other.root() != s.root() && slices.Contains(earlier, other.root())
}

// provision is the question whether a stack is given a role, or itself gives it.
type provision struct {
	stack *subject
	role  role.Spec
	gives bool
}

// remember answers a question once. One that leads back to itself gets a no.
func (c *Checker) remember(question provision, answer func() bool) bool {
	if _, asked := c.provided[question]; !asked {
		c.provided[question] = false
		c.provided[question] = answer()
	}
	return c.provided[question]
}

// provided reports whether a role is surely there before the stack's deploy starts.
func (s *subject) provided(spec role.Spec) bool {
	return s.checker.remember(provision{s, spec, false}, func() bool {
		if slices.Contains(s.options.Provided, spec.Service) {
			return true
		}
		if len(s.parents) > 0 {
			return !slices.ContainsFunc(s.parents, func(n nesting) bool {
				return !n.parent.provided(spec) && !n.parent.coverage(spec).orders(n.resource(), n.resource().When)
			})
		}
		return slices.ContainsFunc(s.after, func(earlier *subject) bool { return earlier.gives(spec) || earlier.provided(spec) })
	})
}

// gives reports whether the stack declares a role under no condition.
func (s *subject) gives(spec role.Spec) bool {
	return s.checker.remember(provision{s, spec, true}, func() bool {
		return slices.ContainsFunc(s.declarers(spec), func(d declarer) bool { return d.resource.Condition == "" && len(d.guard) == 0 })
	})
}
