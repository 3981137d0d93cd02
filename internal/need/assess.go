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
	leftToAWS := func(cause Cause) bool {
		return cause.Level() == Automatic && !s.Options.IncludeAutomatic && !included
	}

	strongest := CallerCreates
	if included {
		strongest = Probable
	}
	for i, use := range uses {
		strongest = max(strongest, use.Cause)
		use.Wanted = !leftToAWS(use.Cause) && !excluded && !suppressed(use.Resource)
		if use.Wanted {
			use.Cases = slices.DeleteFunc(use.Cases, func(c Case) bool { return leftToAWS(c.Cause) })
		}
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
	for _, c := range use.Cases {
		if !s.isMet(spec, use.Resource, c.When) {
			use.Unmet = append(use.Unmet, c)
		}
	}
	switch {
	case len(use.Unmet) == 0:
		use.Ordered = true
		use.Declared = true
	case s.Metadata().Ignores(use.Resource.ID, RuleUnordered):
		use.Ordered = true
		use.Declared = s.coverage(spec).declaresAll(use.Unmet)
	default:
		use.Candidates = s.candidates(spec, use)
		use.Declared = len(use.Candidates) > 0
	}
	return use
}

// isMet reports whether the role is there before r, whenever some assumptions hold.
// If its suffix comes from a parameter, a role for each value does as well.
func (s *Stack) isMet(spec role.Spec, r *template.Resource, when template.Assumptions) bool {
	met := func(spec role.Spec) bool { return s.isProvided(spec) || s.coverage(spec).waits(r, when) }
	if met(spec) {
		return true
	}
	each := s.forEachValue(spec)
	return len(each) > 0 && !slices.ContainsFunc(each, func(spec role.Spec) bool { return !met(spec) })
}

func (s *Stack) candidates(spec role.Spec, use Use) []*template.Resource {
	found := s.coverage(spec).candidates(use)
	if each := s.forEachValue(spec); len(found) == 0 && len(each) == 1 {
		return s.coverage(each[0]).candidates(use)
	}
	return found
}

// forEachValue returns the roles that a spec stands for, if its suffix comes from
// parameters: by their present values, or else their defaults and allowed values.
func (s *Stack) forEachValue(spec role.Spec) []role.Spec {
	if template.Known(spec.Suffix) {
		return nil
	}
	var specs []role.Spec
	for _, c := range s.Template.Expand(template.Choice{Node: template.Text(spec.Suffix)}) {
		if s.Template.HoldsNow(c.Given()) {
			specs = append(specs, role.Spec{Service: spec.Service, Suffix: c.Text})
		}
	}
	return specs
}

// isExcluded reports whether the user says that something else creates the role.
func (s *Stack) isExcluded(spec role.Spec) bool {
	return s.isProvided(spec) && s.excludes(spec.Service)
}

// excludes reports whether the stack, or one that it is nested in, is told that a
// service's role is created elsewhere.
func (s *Stack) excludes(service string) bool {
	if _, asked := s.excluded[service]; !asked {
		byParent := func(n stack.Nesting) bool { return s.result.Of(n.Parent).excludes(service) }
		s.excluded[service] = slices.Contains(s.Options.Provided, service) || slices.ContainsFunc(s.Place.Parents, byParent)
	}
	return s.excluded[service]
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
