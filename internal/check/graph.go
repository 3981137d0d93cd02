package check

import (
	"slices"

	"github.com/ensureslr/ensure-slr/internal/template"
)

// graph is the order in which CloudFormation creates a template's resources.
type graph struct {
	dependents map[*template.Resource][]*template.Resource
}

func newGraph(t *template.Template) *graph {
	g := &graph{dependents: map[*template.Resource][]*template.Resource{}}
	for _, r := range t.Resources {
		for _, dependency := range t.Dependencies(r) {
			g.dependents[dependency] = append(g.dependents[dependency], r)
		}
	}
	return g
}

// after returns the resources that wait for any of these, directly or not.
func (g *graph) after(first []*template.Resource) map[*template.Resource]bool {
	found := map[*template.Resource]bool{}
	for queue := slices.Clone(first); len(queue) > 0; queue = queue[1:] {
		for _, r := range g.dependents[queue[0]] {
			if !found[r] {
				found[r] = true
				queue = append(queue, r)
			}
		}
	}
	return found
}
