package check

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/stack"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// Level says how much a resource needs a role to exist beforehand.
type Level string

// The levels.
const (
	// Required means that AWS does not create the role, or that first use is
	// reported to fail.
	Required Level = "required"
	// Likely means that the role is probably needed and not made by AWS: at run
	// time, or by a resource whose first user is elsewhere.
	Likely Level = "likely"
	// Automatic means that AWS creates the role if the deployer may.
	Automatic Level = "automatic"
)

// cause is why a role is needed. The strongest comes last.
type cause int

const (
	callerCreates cause = iota // at run time, an identity of the template has AWS create it
	awsCreates                 // AWS creates it if the deployer may
	probable                   // something will probably use it, and not create it
	firstUseFails              // AWS creates it, but the first deploy is reported to fail
	neverCreated               // AWS does not create it
)

func (c cause) level() Level {
	switch {
	case c >= firstUseFails:
		return Required
	case c == probable:
		return Likely
	}
	return Automatic
}

// Need is a role that a stack needs.
type Need struct {
	role.Spec
	Level Level // the highest of its uses
	// Uses are in the order of their resources. A role that the user includes may
	// have none.
	Uses []Use
	// Included is true if the user asks for the role and nothing declares it.
	Included bool
	// Rival names what may create the role, and would fail if we came first.
	Rival string

	// unsure is a resource that may declare the role, for all that can be known.
	unsure *template.Resource
}

// Use is one resource's need of a role.
type Use struct {
	Resource *template.Resource
	Level    Level
	Why      string
	// Wanted is true if the role should be ensured for it, by its level, the
	// options and the suppressions.
	Wanted bool
	// Ordered is true if the resource waits for the role, or the user says that it
	// need not.
	Ordered bool
	// Declared is true if it waits for the role, or could.
	Declared bool
	// Candidates are the declarers that it could wait for, if it is not Ordered.
	Candidates []*template.Resource

	cause cause
	when  template.Assumptions // the conditions under which it needs the role
	says  string               // AWS's error, if it is not the service's usual one
}

// Declared reports whether something sees to the role for every use.
func (n Need) Declared() bool {
	return !n.Included && !slices.ContainsFunc(n.Uses, func(u Use) bool { return !u.Declared })
}

// Needs returns the roles that one of the stacks needs, and the doubts about others.
func (c *Checker) Needs(st *stack.Stack) ([]Need, []stack.Note) {
	s := c.of[st]
	found := gathering{subject: s, uses: map[role.Spec]map[*template.Resource]Use{}, said: map[stack.Note]bool{}}
	found.gather()

	var needs []Need
	for _, spec := range slices.SortedFunc(maps.Keys(found.uses), func(a, b role.Spec) int {
		return cmp.Or(cmp.Compare(a.Service, b.Service), cmp.Compare(a.Suffix, b.Suffix))
	}) {
		need := s.need(spec, slices.SortedFunc(maps.Values(found.uses[spec]), func(a, b Use) int { return a.Resource.Compare(b.Resource) }))
		if len(need.Uses) == 0 && !need.Included {
			continue
		}
		needs = append(needs, need)
		if need.unsure == nil {
			continue
		}
		for _, use := range s.failing(need, false) {
			found.note(use.Resource, 0, false, fmt.Sprintf("This needs the role of %s. %s may create it: make sure that it does, and that this waits for it.",
				spec, need.unsure.Label()))
		}
	}
	return needs, found.notes
}

// need works out how a role's uses stand.
func (s *subject) need(spec role.Spec, uses []Use) Need {
	included := spec.Suffix == "" && slices.Contains(s.options.Include, spec.Service)
	provided, coverage := s.provided(spec), s.coverage(spec)
	disowned := slices.ContainsFunc(s.family(), func(s *subject) bool { return slices.Contains(s.options.Provided, spec.Service) }) && provided
	need := Need{Spec: spec, Uses: uses, Included: included && len(s.parents) == 0 && !provided && !s.gives(spec)}

	excused, strongest := s.excused(uses), callerCreates
	if included {
		strongest = probable
	}
	for i := range uses {
		u := &uses[i]
		strongest, u.Level = max(strongest, u.cause), u.cause.level()
		u.Wanted = (u.Level != Automatic || s.options.IncludeAutomatic || included) && !disowned && !excused(u.Resource)
		switch {
		case provided || coverage.orders(u.Resource, u.when):
			u.Ordered, u.Declared = true, true
		case s.suppressions().cover(u.Resource.ID, RuleUnordered):
			u.Ordered, u.Declared = true, len(coverage.present(u.Resource, u.when)) > 0
		default:
			u.Candidates = coverage.candidates(u.Resource, u.when)
			u.Declared = len(u.Candidates) > 0
		}
	}
	need.Level = strongest.level()
	if need.Included || slices.ContainsFunc(uses, func(u Use) bool { return u.Wanted && (!u.Declared || !u.Ordered) }) {
		need.Rival, need.unsure = s.rival(need)
	}
	return need
}

// excused reports whether the user says that a resource's role is there: by a
// suppression on the resource, or on one that it waits for.
func (s *subject) excused(uses []Use) func(*template.Resource) bool {
	suppressed := func(r *template.Resource) bool { return s.suppressions().cover(r.ID, RuleUndeclared) }
	var first []*template.Resource
	for _, u := range uses {
		if suppressed(u.Resource) {
			first = append(first, u.Resource)
		}
	}
	if len(first) == 0 {
		return suppressed
	}
	after := s.graph().After(first...)
	return func(r *template.Resource) bool { return suppressed(r) || after.Has(r) }
}

// failing returns the uses that can fail a deploy, and are declared or not. Of
// several that wait for each other, only the first can.
func (s *subject) failing(need Need, declared bool) []Use {
	byResource := map[*template.Resource]Use{}
	var resources []*template.Resource
	for _, u := range need.Uses {
		if u.Wanted && s.fails(u.cause) && (!u.Declared || !u.Ordered) {
			byResource[u.Resource], resources = u, append(resources, u.Resource)
		}
	}
	if len(resources) > 1 {
		resources = s.graph().First(resources)
	}
	var uses []Use
	for _, r := range resources {
		if byResource[r].Declared == declared {
			uses = append(uses, byResource[r])
		}
	}
	return uses
}

// fails reports whether a deploy can fail for want of a role.
func (s *subject) fails(c cause) bool {
	return c >= firstUseFails || c == awsCreates && s.options.IncludeAutomatic
}
