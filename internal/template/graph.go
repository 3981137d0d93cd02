package template

import "slices"

// Graph is the order in which CloudFormation creates a template's resources.
type Graph struct {
	template *Template
	// These are by the index of a resource.
	dependents    [][]*Resource // those that surely wait for it
	inBranch      [][]*Resource // those that name it only in a branch of an Fn::If
	prerequisites [][]*Resource // those that it may wait for
}

// Set holds some of a template's resources.
type Set []bool

// Has reports whether r is in the set.
func (s Set) Has(r *Resource) bool { return r.index < len(s) && s[r.index] }

// Graph returns a new graph of the template.
func (t *Template) Graph() *Graph {
	g := &Graph{
		template:      t,
		dependents:    make([][]*Resource, len(t.Resources)),
		inBranch:      make([][]*Resource, len(t.Resources)),
		prerequisites: make([][]*Resource, len(t.Resources)),
	}
	for _, r := range t.Resources {
		possible := t.Dependencies(r)
		if len(possible) == 0 {
			continue
		}
		g.prerequisites[r.index] = possible
		for _, dependency := range t.SureDependencies(r, r.When) {
			g.dependents[dependency.index] = appendOnce(g.dependents[dependency.index], r)
		}
		for _, dependency := range possible {
			if !endsWith(g.dependents[dependency.index], r) {
				g.inBranch[dependency.index] = appendOnce(g.inBranch[dependency.index], r)
			}
		}
	}
	t.addGeneratedWaits(g)
	return g
}

func endsWith(resources []*Resource, r *Resource) bool {
	return len(resources) > 0 && resources[len(resources)-1] == r
}

// appendOnce appends r, unless it was the last to be appended.
func appendOnce(resources []*Resource, r *Resource) []*Resource {
	if endsWith(resources, r) {
		return resources
	}
	return append(resources, r)
}

// Clone returns a graph to which waits can be added without changing g.
func (g *Graph) Clone() *Graph {
	clone := *g
	clone.dependents = slices.Clone(g.dependents)
	clone.prerequisites = slices.Clone(g.prerequisites)
	for i := range g.dependents {
		// With no room left, append makes a copy.
		clone.dependents[i] = slices.Clip(g.dependents[i])
		clone.prerequisites[i] = slices.Clip(g.prerequisites[i])
	}
	return &clone
}

// Add makes r wait for a dependency.
func (g *Graph) Add(r, dependency *Resource) {
	g.dependents[dependency.index] = append(g.dependents[dependency.index], r)
	g.prerequisites[r.index] = append(g.prerequisites[r.index], dependency)
}

// Dependents returns the resources that surely wait for r directly.
func (g *Graph) Dependents(r *Resource) []*Resource { return g.dependents[r.index] }

// After returns the resources that surely wait for any of these, directly or not.
func (g *Graph) After(first ...*Resource) Set {
	return g.reach(first, g.Dependents)
}

// AfterGiven is [Graph.After] when some assumptions hold, so that the branches
// that they choose count too.
func (g *Graph) AfterGiven(when Assumptions, first ...*Resource) Set {
	return g.reach(first, func(r *Resource) []*Resource {
		next := slices.Clip(g.dependents[r.index])
		for _, other := range g.inBranch[r.index] {
			if g.template.SpendOnWalk(other.Properties) && slices.Contains(g.template.SureDependencies(other, when), r) {
				next = append(next, other)
			}
		}
		return next
	})
}

// UpTo returns these resources and all that they may wait for. To make one of
// those wait for them would be a cycle.
func (g *Graph) UpTo(last ...*Resource) Set {
	found := g.reach(last, func(r *Resource) []*Resource { return g.prerequisites[r.index] })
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

// reach returns all that next leads to from start, in one step or more.
func (g *Graph) reach(start []*Resource, next func(*Resource) []*Resource) Set {
	if len(start) == 0 {
		return nil
	}
	found := make(Set, len(g.dependents))
	queue := slices.Clone(start)
	for i := 0; i < len(queue); i++ {
		for _, r := range next(queue[i]) {
			if !found[r.index] {
				found[r.index] = true
				queue = append(queue, r)
			}
		}
	}
	return found
}
