package plan

import (
	"slices"

	"github.com/ensureslr/ensure-slr/internal/need"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// ordering collects the waits to add to one stack.
type ordering struct {
	stack   *need.Stack
	waits   []Wait
	waiting map[Wait]bool
	// loopsAreFixed is true if nothing can be added to what an Fn::ForEach makes.
	loopsAreFixed bool
	edited        *template.Graph // nil until it is asked for
}

func newOrdering(s *need.Stack) *ordering {
	return &ordering{stack: s, waiting: map[Wait]bool{}}
}

// waitForDeclared makes uses wait for what already declares their role, where
// that makes no cycle. It returns the uses whose role is still to be declared.
func (o *ordering) waitForDeclared(uses []need.Use) []need.Use {
	var open []need.Use
	var candidates []*template.Resource
	for _, use := range uses {
		if !use.Open() {
			continue
		}
		open = append(open, use)
		for _, candidate := range use.Candidates {
			if !slices.Contains(candidates, candidate) {
				candidates = append(candidates, candidate)
			}
		}
	}
	for _, candidate := range candidates {
		// An earlier wait may have closed the way.
		upTo := o.graph().UpTo(candidate)
		var rest []need.Use
		for _, use := range open {
			if slices.Contains(use.Candidates, candidate) && !upTo.Has(use.Resource) {
				o.graph().Add(use.Resource, candidate)
				o.wait(use.Resource, candidate.ID)
			} else {
				rest = append(rest, use)
			}
		}
		open = rest
	}
	return open
}

// graph returns the order of the stack, with the waits for its own resources.
func (o *ordering) graph() *template.Graph {
	if o.edited == nil {
		o.edited = o.stack.Graph().Clone()
	}
	return o.edited
}

func (o *ordering) canEdit(r *template.Resource) bool {
	return !o.loopsAreFixed || !o.stack.Template.FromLoop("Resources", r.ID)
}

func (o *ordering) wait(r *template.Resource, on string) {
	if w := (Wait{r.ID, on}); !o.waiting[w] && o.canEdit(r) {
		o.waiting[w] = true
		o.waits = append(o.waits, w)
	}
}
