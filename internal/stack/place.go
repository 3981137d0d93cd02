package stack

import "slices"

// Place is a stack together with its links to the others that are read with it.
type Place struct {
	*Stack
	Parents  []Nesting
	Children []Nesting
	Earlier  []*Place // of the same account, and deployed just before it
}

// Nesting is a resource of a parent that deploys a child.
type Nesting struct {
	Parent, Child *Place
	ID            string // the resource's logical ID
}

// Link returns the place of each stack. A nested or earlier stack counts only if
// it is in the list too, and a stack is never nested in itself.
func Link(stacks ...*Stack) []*Place {
	places := make([]*Place, len(stacks))
	placeOf := map[*Stack]*Place{}
	for i, s := range stacks {
		places[i] = &Place{Stack: s}
		placeOf[s] = places[i]
	}
	for _, p := range places {
		for _, r := range p.Template.Resources {
			child := placeOf[p.Nested[r.ID]]
			if child == nil || slices.Contains(p.Family(), child) {
				continue
			}
			nesting := Nesting{Parent: p, Child: child, ID: r.ID}
			p.Children = append(p.Children, nesting)
			child.Parents = append(child.Parents, nesting)
		}
		for _, earlier := range p.After {
			if placeOf[earlier] != nil && earlier.Account == p.Account {
				p.Earlier = append(p.Earlier, placeOf[earlier])
			}
		}
	}
	return places
}

// Waves sorts places into groups, so that each place comes in a later group
// than its parents and the stacks that are deployed before it.
func Waves(places []*Place) [][]*Place {
	var waves [][]*Place
	waveOf := map[*Place]int{}
	var visit func(*Place) int
	visit = func(p *Place) int {
		if wave, seen := waveOf[p]; seen {
			return wave
		}
		waveOf[p] = -1 // This ends a cycle of stacks.
		wave := 0
		for _, before := range slices.Concat(p.parents(), p.Earlier) {
			wave = max(wave, visit(before)+1)
		}
		if wave == len(waves) {
			waves = append(waves, nil)
		}
		waves[wave] = append(waves[wave], p)
		waveOf[p] = wave
		return wave
	}
	for _, p := range places {
		visit(p)
	}
	return waves
}

// Family returns the place itself and all that it is nested in.
func (p *Place) Family() []*Place { return reachable(p, (*Place).parents) }

// Root returns the top-level stack of the first parent.
func (p *Place) Root() *Place {
	for len(p.Parents) > 0 {
		p = p.Parents[0].Parent
	}
	return p
}

// Unconditional reports whether the stack is deployed whenever its root is.
func (p *Place) Unconditional() bool {
	if len(p.Parents) == 0 {
		return true
	}
	first := p.Parents[0]
	return first.Parent.Template.Resource(first.ID).Condition == "" && first.Parent.Unconditional()
}

// IsDeployedWith reports whether two stacks go to one known account or, if that is
// not known, belong to one deployment.
func (p *Place) IsDeployedWith(other *Place) bool {
	a, b := p.Root(), other.Root()
	if a.Account != "" && b.Account != "" {
		return a.Account == b.Account
	}
	if a.Deployment != "" && a.Deployment == b.Deployment {
		return true
	}
	family := p.Family()
	return slices.ContainsFunc(other.Family(), func(relative *Place) bool { return slices.Contains(family, relative) })
}

// LiesBeside reports whether two stacks are files in one folder, and are not known
// to go to different accounts.
func (p *Place) LiesBeside(other *Place) bool {
	a, b := p.Root().Account, other.Root().Account
	return p.Folder != "" && p.Folder == other.Folder && (a == b || a == "" || b == "")
}

// Follows reports whether the stack starts only when another has been deployed.
func (p *Place) Follows(other *Place) bool {
	if p.Root() == other.Root() {
		return false
	}
	earlier := reachable(p.Root(), func(p *Place) []*Place { return p.Earlier })
	return slices.Contains(earlier, other.Root())
}

func (p *Place) parents() []*Place {
	parents := make([]*Place, len(p.Parents))
	for i, nesting := range p.Parents {
		parents[i] = nesting.Parent
	}
	return parents
}

// reachable returns start and all that next leads to from it, each once.
func reachable(start *Place, next func(*Place) []*Place) []*Place {
	all := []*Place{start}
	seen := map[*Place]bool{start: true}
	for i := 0; i < len(all); i++ {
		for _, p := range next(all[i]) {
			if !seen[p] {
				seen[p] = true
				all = append(all, p)
			}
		}
	}
	return all
}
