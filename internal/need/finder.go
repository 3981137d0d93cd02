package need

import (
	"cmp"
	"maps"
	"slices"

	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/stack"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// finder collects a stack's uses of roles, and the notes about others.
type finder struct {
	*Stack
	uses  map[role.Spec]map[*template.Resource]Use
	notes []stack.Note
	noted map[stack.Note]bool
}

// find reads the uses from the template, and then works out how each stands.
func (s *Stack) find() ([]Need, []stack.Note) {
	f := &finder{Stack: s, uses: map[role.Spec]map[*template.Resource]Use{}, noted: map[stack.Note]bool{}}
	for _, service := range s.Options.Include {
		f.uses[role.Spec{Service: service}] = map[*template.Resource]Use{}
	}
	s.Declarations() // They come first, so that a spent budget cannot hide them from other stacks.
	f.addNamedUses()
	for _, r := range s.Template.Resources {
		f.addTriggerUses(r)
		f.noteManagementAccount(r)
	}
	for _, arn := range s.ARNs() {
		f.addARNUses(arn)
	}
	f.addActionUses(s.grants())
	f.addTrustUses()

	var needs []Need
	for _, spec := range slices.SortedFunc(maps.Keys(f.uses), compareSpecs) {
		uses := slices.SortedFunc(maps.Values(f.uses[spec]), func(a, b Use) int { return a.Resource.Compare(b.Resource) })
		need := s.assess(spec, uses)
		if len(need.Uses) > 0 || need.Included {
			needs = append(needs, need)
		}
	}
	s.incomplete = s.Template.Exhausted()
	f.noteUnread()
	return needs, slices.Concat(s.Place.Notes, f.notes)
}

func compareSpecs(a, b role.Spec) int {
	return cmp.Or(cmp.Compare(a.Service, b.Service), cmp.Compare(a.Suffix, b.Suffix))
}

// evidence is one sign that a resource needs a role.
type evidence struct {
	resource *template.Resource
	cause    Cause
	why      string
	awsError string
	// when holds the assumptions under which it does, of which any one is enough.
	// Each includes the resource's own condition.
	when []template.Assumptions
	sure bool // as in [Case]
}

// add keeps one use for each role and resource. It has the cases of all the
// evidence, and the wording of the first that has the strongest cause.
func (f *finder) add(spec role.Spec, e evidence) {
	if e.resource.Deployed {
		return
	}
	use, known := f.uses[spec][e.resource]
	cases := f.casesOf(e)
	if len(cases) == 0 {
		return
	}
	if !known || e.cause > use.Cause {
		use = Use{Resource: e.resource, Cause: e.cause, Why: e.why, Error: e.awsError, Cases: use.Cases}
	}
	for _, c := range cases {
		if len(use.Cases) >= template.MaxChoices {
			c = Case{When: e.resource.When, Cause: c.Cause} // There are too many to tell apart.
		}
		if !slices.ContainsFunc(use.Cases, c.isWithin) {
			use.Cases = append(use.Cases, c)
		}
	}
	if f.uses[spec] == nil {
		f.uses[spec] = map[*template.Resource]Use{}
	}
	f.uses[spec][e.resource] = use
}

// casesOf returns the cases that can occur.
func (f *finder) casesOf(e evidence) []Case {
	// A loop over a parameter may not make the resource at all.
	sure := e.sure && !f.Template.FromLoop("Resources", e.resource.ID)
	var cases []Case
	for _, when := range e.when {
		if f.isPossible(when) {
			cases = append(cases, Case{When: when, Cause: e.cause, Sure: sure})
		}
	}
	return cases
}

// isPossible is false if the assumptions never hold in the stack's account.
func (f *finder) isPossible(when template.Assumptions) bool {
	account := f.Place.Root().Account
	if account == "" || len(when) == 0 {
		return f.Template.Possible(when)
	}
	here, agrees := when.And(template.Assumptions{template.ThisAccount: account})
	return agrees && f.Template.Possible(here)
}

// isWithin reports whether c adds nothing to another case.
func (c Case) isWithin(other Case) bool {
	return c.When.Includes(other.When) && c.Cause <= other.Cause && (!c.Sure || other.Sure)
}

// addNamedUses adds the needs that the user names in a resource's metadata.
func (f *finder) addNamedUses() {
	for _, named := range f.Metadata().needs {
		if named.problem != "" {
			f.notes = append(f.notes, stack.Note{Resource: named.resource.ID, Line: named.line, Message: named.problem, Doubt: true})
			continue
		}
		f.add(role.Spec{Service: named.service}, evidence{
			resource: named.resource,
			cause:    Named,
			why:      "its metadata names the role",
			when:     []template.Assumptions{named.resource.When},
			sure:     true,
		})
	}
}
