package need

import (
	"slices"

	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/stack"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// assess works out whether the uses of a role are wanted, and what declares it.
func (s *Stack) assess(spec role.Spec, uses []Use) Need {
	included := spec.Suffix == "" && slices.Contains(s.Options.Include, spec.Service)
	excluded := s.isExcluded(spec)
	suppressed := s.suppressedAmong(uses)

	strongest := CallerCreates
	if included {
		strongest = Probable
	}
	for i, use := range uses {
		strongest = max(strongest, use.Cause)
		worthEnsuring := use.Cause.Level() != Automatic || s.Options.IncludeAutomatic || included
		use.Wanted = worthEnsuring && !excluded && !suppressed(use.Resource)
		uses[i] = s.withDeclarations(spec, use)
	}

	need := Need{Spec: spec, Level: strongest.Level(), Uses: uses}
	need.Included = included && len(s.Place.Parents) == 0 && !s.isProvided(spec) && !s.alwaysDeclares(spec)
	if need.Included || slices.ContainsFunc(uses, Use.Open) {
		need.Conflict, need.MaybeDeclaredBy = s.conflict(need)
	}
	return need
}

// withDeclarations fills in whether the use waits for its role, or could.
func (s *Stack) withDeclarations(spec role.Spec, use Use) Use {
	coverage := s.coverage(spec)
	switch {
	case s.isProvided(spec) || coverage.waits(use.Resource, use.when):
		use.Ordered = true
		use.Declared = true
	case s.Metadata().Ignores(use.Resource.ID, RuleUnordered):
		use.Ordered = true
		use.Declared = len(coverage.present(use.Resource, use.when)) > 0
	default:
		use.Candidates = coverage.candidates(use.Resource, use.when)
		use.Declared = len(use.Candidates) > 0
	}
	return use
}

// isExcluded reports whether the user says that something else creates the role.
func (s *Stack) isExcluded(spec role.Spec) bool {
	excludes := func(place *stack.Place) bool {
		return slices.Contains(s.result.Of(place).Options.Provided, spec.Service)
	}
	return s.isProvided(spec) && slices.ContainsFunc(s.Place.Family(), excludes)
}

// suppressedAmong returns a test of whether the user says that a resource's role
// is there: by a suppression on the resource, or on a use that it waits for.
func (s *Stack) suppressedAmong(uses []Use) func(*template.Resource) bool {
	suppressed := func(r *template.Resource) bool { return s.Metadata().Ignores(r.ID, RuleUndeclared) }
	var first []*template.Resource
	for _, use := range uses {
		if suppressed(use.Resource) {
			first = append(first, use.Resource)
		}
	}
	if len(first) == 0 {
		return suppressed
	}
	after := s.Graph().After(first...)
	return func(r *template.Resource) bool { return suppressed(r) || after.Has(r) }
}
