package need

import (
	"maps"
	"slices"

	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// coverage says which resources of a stack wait for one role, and which could.
type coverage struct {
	stack         *Stack
	groups        []*group
	unconditional bool // something declares the role at every deploy
	upTo          map[*template.Resource]template.Set
}

// group holds the resources that declare the role under the same conditions,
// apart from their own Condition. A nested stack can be one of them.
type group struct {
	when      template.Assumptions
	resources []*template.Resource
	has       map[*template.Resource]bool
	after     template.Set // what surely waits for any of them
}

func (s *Stack) coverage(spec role.Spec) *coverage {
	if c := s.coverages[spec]; c != nil {
		return c
	}
	c := &coverage{stack: s, upTo: map[*template.Resource]template.Set{}}
	for _, d := range s.Declarations().Of(spec) {
		when := d.When.Conditions()
		maps.DeleteFunc(when, func(name, _ string) bool { return d.Resource.When[name] != "" })
		c.add(d.Resource, when)
	}
	for _, nesting := range s.Place.Children {
		if s.result.Of(nesting.Child).alwaysDeclares(spec) {
			c.add(s.Template.Resource(nesting.ID), nil)
		}
	}
	for _, g := range c.groups {
		g.after = s.Graph().After(g.resources...)
	}
	s.coverages[spec] = c
	return c
}

func (c *coverage) add(r *template.Resource, when template.Assumptions) {
	if r.Condition == "" && len(when) == 0 {
		c.unconditional = true
	}
	i := slices.IndexFunc(c.groups, func(g *group) bool { return maps.Equal(g.when, when) })
	if i < 0 {
		if len(c.groups) == template.MaxChoices {
			return
		}
		i = len(c.groups)
		c.groups = append(c.groups, &group{when: when, has: map[*template.Resource]bool{}})
	}
	if g := c.groups[i]; !g.has[r] {
		g.has[r] = true
		g.resources = append(g.resources, r)
	}
}

// DeclaredBy returns a resource of the stack that declares a role, at least
// sometimes, or nil.
func (s *Stack) DeclaredBy(spec role.Spec) *template.Resource {
	if groups := s.coverage(spec).groups; len(groups) > 0 {
		return groups[0].resources[0]
	}
	return nil
}

// waits reports whether r surely waits for the role whenever some conditions hold.
func (c *coverage) waits(r *template.Resource, when template.Assumptions) bool {
	t := c.stack.Template
	for _, g := range c.groups {
		if !t.Implies(when, g.when) {
			continue
		}
		// A partial order cannot show that a resource does not wait.
		if c.stack.Place.PartialOrder || g.after.Has(r) {
			return true
		}
		leadsToRole := func(dependency *template.Resource) bool { return g.has[dependency] || g.after.Has(dependency) }
		if len(when) > len(r.When) && slices.ContainsFunc(t.SureDependencies(r, when), leadsToRole) {
			return true
		}
	}
	return false
}

// present returns a few resources that exist, and declare the role, whenever r needs it.
func (c *coverage) present(r *template.Resource, when template.Assumptions) []*template.Resource {
	const enough = 8
	t := c.stack.Template
	var found []*template.Resource
	for _, g := range c.groups {
		if !t.Implies(when, g.when) {
			continue
		}
		for _, d := range g.resources[:min(len(g.resources), template.MaxChoices)] {
			if t.Implies(r.When, d.When) {
				found = append(found, d)
			}
			if len(found) == enough {
				return found
			}
		}
	}
	return found
}

// candidates returns those of the present resources that r could name in
// DependsOn, since they do not wait for it.
func (c *coverage) candidates(r *template.Resource, when template.Assumptions) []*template.Resource {
	return slices.DeleteFunc(c.present(r, when), func(d *template.Resource) bool {
		if c.upTo[d] == nil {
			c.upTo[d] = c.stack.Graph().UpTo(d)
		}
		return c.upTo[d].Has(r)
	})
}
