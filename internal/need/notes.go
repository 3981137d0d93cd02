package need

import (
	"cmp"
	"slices"

	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/stack"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// noteUnread notes the parts of the stack that could not be read.
func (f *finder) noteUnread() {
	doubt := func(id string, line int, message string) {
		f.note(stack.Note{Resource: id, Line: line, Message: message, Doubt: true})
	}
	for _, line := range f.Template.Hidden {
		doubt("", line, "A macro adds resources here, and they may need or create roles. Check the processed template too.")
	}
	for _, r := range f.Template.Resources {
		if child, nests := f.Place.Nested[r.ID]; nests && child == nil {
			doubt(r.ID, r.Line, "The template of this nested stack was not found, so its roles were not checked. Correct its path, or build it first.")
		}
		if r.IsModule() && r.Metadata.Get(metadataKey, needsKey) == nil {
			doubt(r.ID, r.Line, `The resources inside this module cannot be seen, and they may need or create roles. `+
				`Run "slr check" on the module's template, and list its needs here, in Metadata, as "ensure-slr: {needs: [...]}".`)
		}
	}
	if f.incomplete {
		f.notes = append(f.notes, stack.Note{Line: 1, Doubt: true, Message: "This template's values have too many combinations to read them all, " +
			"so it may need other roles, and no role is added to it. Split it into smaller templates."})
	}
}

// doubt notes that r may need the role of one of these services, unless the
// user has already seen to one of them.
func (f *finder) doubt(r *template.Resource, line int, message string, services ...string) {
	seenTo := func(service string) bool { return f.isSeenTo(role.Spec{Service: service}) }
	if !r.Deployed && !slices.ContainsFunc(services, seenTo) {
		f.note(stack.Note{Resource: r.ID, Line: cmp.Or(line, r.Line), Message: message, Doubt: true})
	}
}

// isSeenTo reports whether a role is included, provided or declared in any way.
func (f *finder) isSeenTo(spec role.Spec) bool {
	return slices.Contains(f.Options.Include, spec.Service) || f.isProvided(spec) || len(f.Declarations().Of(spec)) > 0
}

// note adds a note, but each only once for a resource.
func (f *finder) note(note stack.Note) {
	key := note
	if note.Resource != "" {
		key.Line = 0
	}
	if !f.noted[key] && !f.Metadata().Ignores(note.Resource, RuleUndeclared) {
		f.noted[key] = true
		f.notes = append(f.notes, note)
	}
}
