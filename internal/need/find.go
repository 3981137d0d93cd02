package need

import (
	"maps"
	"sync"

	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/stack"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// Result is what a set of stacks needs. Each part is worked out when it is first
// asked for, so only one goroutine may use a result at a time.
type Result struct {
	// Places are in the order in which the stacks were given.
	Places []*stack.Place

	contents    map[*stack.Place]*Contents
	stacks      map[*stack.Place]*Stack
	shared      *sharedRoles
	nativeRoles func() nativeRoles
}

// Find returns the needs of stacks, which may be nested in each other or
// deployed after each other.
func Find(stacks ...*stack.Stack) *Result {
	places := stack.Link(stacks...)
	contents := map[*stack.Place]*Contents{}
	for _, place := range places {
		contents[place] = read(place.Template.WithValues(place.Parameters))
	}
	return newResult(places, contents)
}

// With returns the needs as they would be if some stacks had other templates.
// It returns r itself if there are none.
func (r *Result) With(templates map[*stack.Place]*template.Template) *Result {
	if len(templates) == 0 {
		return r
	}
	contents := maps.Clone(r.contents)
	for place, t := range templates {
		contents[place] = read(t)
	}
	return newResult(r.Places, contents)
}

func newResult(places []*stack.Place, contents map[*stack.Place]*Contents) *Result {
	r := &Result{Places: places, contents: contents, stacks: map[*stack.Place]*Stack{}, shared: newSharedRoles()}
	for _, place := range places {
		r.shared.add(place, contents[place])
	}
	r.nativeRoles = sync.OnceValue(r.findNativeRoles)
	return r
}

// Of returns the part of the result that is about one stack.
func (r *Result) Of(place *stack.Place) *Stack {
	if r.stacks[place] != nil {
		return r.stacks[place]
	}
	r.stacks[place] = newStack(r, place)
	// [Forecast.forget] finds a stack through those that it may get roles from.
	for _, nesting := range place.Parents {
		r.Of(nesting.Parent)
	}
	for _, earlier := range place.Earlier {
		r.Of(earlier)
	}
	return r.stacks[place]
}

// Stack is what one stack needs, and what declares it.
type Stack struct {
	Place *stack.Place
	*Contents
	// Options are the stack's, with those that it gives the macro.
	Options stack.Options

	result     *Result
	found      func() ([]Need, []stack.Note)
	incomplete bool
	coverages  map[role.Spec]*coverage
	provided   map[role.Spec]bool
	excluded   map[string]bool
}

func newStack(result *Result, place *stack.Place) *Stack {
	s := &Stack{
		Place:     place,
		Contents:  result.contents[place],
		Options:   result.contents[place].optionsAt(place),
		result:    result,
		coverages: map[role.Spec]*coverage{},
		provided:  map[role.Spec]bool{},
		excluded:  map[string]bool{},
	}
	s.found = sync.OnceValues(s.find)
	return s
}

// Needs returns the roles that the stack needs, sorted by principal and suffix.
func (s *Stack) Needs() []Need {
	needs, _ := s.found()
	return needs
}

// Notes returns what could not be known of the stack's needs.
func (s *Stack) Notes() []stack.Note {
	_, notes := s.found()
	return notes
}

// Incomplete reports whether the template has too many combinations of values to
// be read in full. It then has a note that says so.
func (s *Stack) Incomplete() bool {
	s.found()
	return s.incomplete
}

// CanFail reports whether the stack's deploy can fail for want of a role.
func (s *Stack) CanFail(cause Cause) bool {
	return cause >= FirstUseFails || cause == AWSCreates && s.Options.IncludeAutomatic
}
