package need

import (
	"slices"

	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// coverage says which resources of a stack wait for one role, and which could.
type coverage struct {
	stack   *Stack
	sources []*source
	// always holds the sources that declare the role whenever they exist.
	always      []*template.Resource
	afterAlways template.Set
}

// source is a resource that declares the role, itself or as a nested stack.
type source struct {
	*template.Resource
	// guards holds the conditions, apart from the resource's own, under which it
	// does. Any one is enough.
	guards []template.Assumptions
	upTo   template.Set // nil until it is asked for
}

func (s *Stack) coverage(spec role.Spec) *coverage {
	if c := s.coverages[spec]; c != nil {
		return c
	}
	c := &coverage{stack: s}
	for _, d := range s.Declarations().Of(spec) {
		c.add(d.Resource, d.When.Conditions().Without(d.Resource.When))
	}
	var nested []*template.Resource
	for _, id := range s.result.shared.nested[stackRole{s.Place, FoldCase(spec)}] {
		nested = append(nested, s.Template.Resource(id))
	}
	slices.SortFunc(nested, (*template.Resource).Compare)
	for _, r := range nested {
		c.add(r, nil)
	}
	if len(c.always) > 0 {
		c.afterAlways = s.Graph().After(c.always...)
	}
	s.coverages[spec] = c
	return c
}

// add takes the declarations of each resource one after the other.
func (c *coverage) add(r *template.Resource, guard template.Assumptions) {
	if len(c.sources) == 0 || c.sources[len(c.sources)-1].Resource != r {
		c.sources = append(c.sources, &source{Resource: r})
	}
	last := c.sources[len(c.sources)-1]
	last.guards = append(last.guards, guard)
	if len(guard) == 0 {
		c.always = append(c.always, r)
	}
}

// DeclaredBy returns a resource of the stack that declares a role, at least
// sometimes, or nil.
func (s *Stack) DeclaredBy(spec role.Spec) *template.Resource {
	if sources := s.coverage(spec).sources; len(sources) > 0 {
		return sources[0].Resource
	}
	return nil
}

// declares reports whether a source, if it exists, declares the role whenever some
// assumptions hold.
func (c *coverage) declares(from *source, when template.Assumptions) bool {
	t := c.stack.Template
	const guardsPerStep = 8
	if !t.Spend(1 + len(from.guards)/guardsPerStep) {
		return false
	}
	// The first test is much the cheaper, and usually settles it.
	return slices.ContainsFunc(from.guards, when.Includes) ||
		slices.ContainsFunc(from.guards, func(guard template.Assumptions) bool { return t.Implies(when, guard) })
}

// waits reports whether r surely waits for the role whenever some assumptions hold.
func (c *coverage) waits(r *template.Resource, when template.Assumptions) bool {
	// A partial order cannot show that a resource does not wait.
	partial := c.stack.Place.PartialOrder
	if c.afterAlways.Has(r) || partial && len(c.always) > 0 {
		return true
	}
	if len(when) == 0 && len(c.always) == len(c.sources) {
		return false
	}
	var declaring []*template.Resource
	for _, from := range c.sources {
		if c.declares(from, when) {
			declaring = append(declaring, from.Resource)
		}
	}
	return len(declaring) > 0 && (partial || c.stack.Graph().AfterGiven(when, declaring...).Has(r))
}

// declaresAll reports whether, in each case, a source exists and declares the role.
func (c *coverage) declaresAll(cases []Case) bool {
	for _, unmet := range cases {
		serves := func(from *source) bool {
			return c.declares(from, unmet.When) && c.stack.Template.Implies(unmet.When, from.When)
		}
		if !slices.ContainsFunc(c.sources, serves) {
			return false
		}
	}
	return true
}

// candidates returns a few of the sources that a use could name in DependsOn.
func (c *coverage) candidates(use Use) []*template.Resource {
	const enough = 8
	var found []*template.Resource
	for _, from := range c.sources {
		if len(found) < enough && c.canWaitFor(use, from) {
			found = append(found, from.Resource)
		}
	}
	return found
}

// canWaitFor reports whether a source exists whenever the resource does, declares
// the role in each case that is not met, and does not wait for the resource.
func (c *coverage) canWaitFor(use Use, from *source) bool {
	t := c.stack.Template
	for _, unmet := range use.Unmet {
		if !c.declares(from, unmet.When) {
			return false
		}
	}
	if t.FromLoop("Resources", from.ID) || !t.Implies(use.Resource.When, from.When) {
		return false
	}
	if from.upTo == nil {
		from.upTo = c.stack.Graph().UpTo(from.Resource)
	}
	return !from.upTo.Has(use.Resource)
}
