package need

import (
	"github.com/ensureslr/ensure-slr/internal/stack"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// Forecast follows what some stacks will need while a plan adds to them. The
// result that it starts from stays as it is.
type Forecast struct {
	start   *Result
	current *Result // start, until the first addition
}

// Forecast returns a forecast that starts from r.
func (r *Result) Forecast() *Forecast { return &Forecast{start: r, current: r} }

// Of returns what a stack needs with the additions so far.
func (f *Forecast) Of(place *stack.Place) *Stack { return f.current.Of(place) }

// Extend gives a stack a template that has gained only our custom resources,
// conditions and waits. What does not depend on that template is kept.
func (f *Forecast) Extend(place *stack.Place, t *template.Template) {
	if f.current == f.start {
		f.current = f.start.With(map[*stack.Place]*template.Template{place: t})
		return
	}
	contents := read(t)
	f.current.contents[place] = contents
	f.forget(place)
	for _, parent := range f.current.shared.add(place, contents) {
		f.forget(parent)
	}
}

// forget drops what is known of a stack, and of those that get roles through it.
func (f *Forecast) forget(place *stack.Place) {
	if f.current.stacks[place] == nil {
		return // Nothing is known of the others either.
	}
	delete(f.current.stacks, place)
	for _, nesting := range place.Children {
		f.forget(nesting.Child)
	}
	for _, later := range place.Later {
		f.forget(later)
	}
}
