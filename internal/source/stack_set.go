package source

import (
	"errors"
	"fmt"

	"github.com/ensureslr/ensure-slr/internal/stack"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// readBodies returns a stack for the TemplateBody of each stack set in a template.
// The template gets a note for each that cannot be read.
func readBodies(outer *stack.Stack) []*stack.Stack {
	var bodies []*stack.Stack
	for _, r := range stackSetsWithBody(outer) {
		t, repeated, err := template.ReadBody(r.Properties.Get("TemplateBody"))
		if err != nil {
			noteUnchecked(outer, r, err)
			continue
		}
		body := &stack.Stack{Name: outer.Name, Template: t, StackSet: r.ID, Notes: repeatNotes(repeated)}
		for _, inner := range stackSetsWithBody(body) {
			noteUnchecked(body, inner, errors.New("it is inside another stack set's template"))
		}
		bodies = append(bodies, body)
	}
	return bodies
}

func stackSetsWithBody(st *stack.Stack) []*template.Resource {
	var found []*template.Resource
	for _, r := range st.Template.Resources {
		if r.Type == typeStackSet && len(r.Properties.Get("TemplateBody").Elements()) > 0 {
			found = append(found, r)
		}
	}
	return found
}

func noteUnchecked(st *stack.Stack, stackSet *template.Resource, cause error) {
	st.Notes = append(st.Notes, stack.Note{
		Resource: stackSet.ID,
		Line:     stackSet.Line,
		Message:  fmt.Sprintf("The template of this stack set was not checked: %v.", cause),
		Doubt:    true,
	})
}
