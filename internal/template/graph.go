package template

import "slices"

// Graph is the order in which CloudFormation creates a template's resources.
type Graph struct {
	// Both are by the index of a resource.
	dependents    [][]*Resource // those that surely wait for it
	prerequisites [][]*Resource // those that it may wait for
}

// Set holds some of a template's resources.
type Set []bool

// Has reports whether r is in the set.
func (s Set) Has(r *Resource) bool { return r.index < len(s) && s[r.index] }

// Graph returns a new graph of the template.
func (t *Template) Graph() *Graph {
	g := &Graph{make([][]*Resource, len(t.Resources)), make([][]*Resource, len(t.Resources))}
	for _, r := range t.Resources {
		if g.prerequisites[r.index] = t.Dependencies(r); len(g.prerequisites[r.index]) == 0 {
			continue
		}
		for _, dependency := range t.SureDependencies(r, r.When) {
			g.dependents[dependency.index] = append(g.dependents[dependency.index], r)
		}
	}
	return g
}

// Clone returns a graph to which waits can be added without changing g.
func (g *Graph) Clone() *Graph {
	clone := &Graph{slices.Clone(g.dependents), slices.Clone(g.prerequisites)}
	for i := range g.dependents {
		// With no room left, append makes a copy.
		clone.dependents[i] = slices.Clip(g.dependents[i])
		clone.prerequisites[i] = slices.Clip(g.prerequisites[i])
	}
	return clone
}

// Add makes r wait for a dependency.
func (g *Graph) Add(r, dependency *Resource) {
	g.dependents[dependency.index] = append(g.dependents[dependency.index], r)
	g.prerequisites[r.index] = append(g.prerequisites[r.index], dependency)
}

// Dependents returns the resources that surely wait for r directly.
func (g *Graph) Dependents(r *Resource) []*Resource { return g.dependents[r.index] }

// After returns the resources that surely wait for any of these, directly or not.
func (g *Graph) After(first ...*Resource) Set { return reach(g.dependents, first) }

// UpTo returns these resources and all that they may wait for. To make one of
// those wait for them would be a cycle.
func (g *Graph) UpTo(last ...*Resource) Set {
	found := reach(g.prerequisites, last)
	for _, r := range last {
		found[r.index] = true
	}
	return found
}

// First returns those of the resources that do not wait for another of them.
func (g *Graph) First(resources []*Resource) []*Resource {
	if len(resources) < 2 {
		return resources
	}
	heads := slices.DeleteFunc(slices.Clone(resources), g.After(resources...).Has)
	// Nothing comes first in a cycle, which a template can seem to have before SAM's transform.
	return slices.DeleteFunc(slices.Clone(resources), g.After(heads...).Has)
}

func reach(edges [][]*Resource, start []*Resource) Set {
	if len(start) == 0 {
		return nil
	}
	found := make(Set, len(edges))
	for stack := slices.Clone(start); len(stack) > 0; {
		last := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		for _, r := range edges[last.index] {
			if !found[r.index] {
				found[r.index], stack = true, append(stack, r)
			}
		}
	}
	return found
}
