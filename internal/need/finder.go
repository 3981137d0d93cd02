package need

import (
	"cmp"
	"maps"
	"slices"

	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/stack"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// finder collects a stack's uses of roles, and the doubts about others.
type finder struct {
	*Stack
	uses   map[role.Spec]map[*template.Resource]Use
	doubts []stack.Note
	noted  map[stack.Note]bool
}

// find reads the uses from the template, and then works out how each stands.
func (s *Stack) find() ([]Need, []stack.Note) {
	f := &finder{Stack: s, uses: map[role.Spec]map[*template.Resource]Use{}, noted: map[stack.Note]bool{}}
	for _, service := range s.Options.Include {
		f.uses[role.Spec{Service: service}] = map[*template.Resource]Use{}
	}
	f.addUses(s.Contents)
	if len(s.Place.Parameters) > 0 {
		doubts := f.doubts
		f.addUses(read(s.Template.WithValues(s.Place.Parameters)))
		f.doubts = doubts
	}
	f.noteUnread()

	var needs []Need
	for _, spec := range slices.SortedFunc(maps.Keys(f.uses), compareSpecs) {
		uses := slices.SortedFunc(maps.Values(f.uses[spec]), func(a, b Use) int { return a.Resource.Compare(b.Resource) })
		need := s.assess(spec, uses)
		if len(need.Uses) > 0 || need.Included {
			needs = append(needs, need)
		}
	}
	return needs, slices.Concat(s.Place.Notes, f.doubts)
}

func compareSpecs(a, b role.Spec) int {
	return cmp.Or(cmp.Compare(a.Service, b.Service), cmp.Compare(a.Suffix, b.Suffix))
}

func (f *finder) addUses(c *Contents) {
	for _, r := range c.Template.Resources {
		f.addTriggerUses(c.Template, r)
	}
	for _, arn := range c.ARNs() {
		f.addARNUse(arn)
	}
	f.addActionUses(c.grants())
}

// add keeps one use for each role and resource: the first with the strongest
// cause, under the conditions that all have in common.
func (f *finder) add(spec role.Spec, use Use) {
	if use.Resource.Deployed {
		return
	}
	if use.Resource.SourceType != "" {
		use.Why = "" // It is in CloudFormation's words.
	}
	if f.uses[spec] == nil {
		f.uses[spec] = map[*template.Resource]Use{}
	}
	if other, ok := f.uses[spec][use.Resource]; ok {
		common := maps.Clone(use.when)
		maps.DeleteFunc(common, func(name, value string) bool { return other.when[name] != value })
		if other.Cause >= use.Cause {
			use = other
		}
		use.when = common
	}
	f.uses[spec][use.Resource] = use
}

// noteUnread notes the parts of the stack that could not be read.
func (f *finder) noteUnread() {
	for _, line := range f.Template.Hidden {
		f.note("", line, "A macro adds resources here, and they may need roles. Check the processed template too.")
	}
	for _, r := range f.Template.Resources {
		if child, nests := f.Place.Nested[r.ID]; nests && child == nil {
			f.note(r.ID, r.Line, "The template of this nested stack was not found, so its roles were not checked. Correct its path, or build it first.")
		}
	}
}

// doubt notes that r may need the role of one of these services, unless the
// user has already seen to one of them.
func (f *finder) doubt(r *template.Resource, line int, message string, services ...string) {
	seenTo := func(service string) bool {
		spec := role.Spec{Service: service}
		return slices.Contains(f.Options.Include, service) || f.isProvided(spec) || len(f.Declarations().Of(spec)) > 0
	}
	if !r.Deployed && !slices.ContainsFunc(services, seenTo) {
		f.note(r.ID, cmp.Or(line, r.Line), message)
	}
}

// note adds a doubt, but each only once for a resource.
func (f *finder) note(id string, line int, message string) {
	key := stack.Note{Resource: id, Message: message}
	if id == "" {
		key.Line = line
	}
	if f.noted[key] || f.Metadata().Ignores(id, RuleUndeclared) {
		return
	}
	f.noted[key] = true
	f.doubts = append(f.doubts, stack.Note{Resource: id, Line: line, Message: message, Doubt: true})
}
