package stack

import "slices"

// Place is a stack together with its links to the others that are read with it.
type Place struct {
	*Stack
	Parents  []Nesting
	Children []Nesting
	Earlier  []*Place // of the same account, and deployed just before it
	Later    []*Place // those that it is Earlier to

	// These are known once all the places are linked.
	root          *Place
	roots         []*Place // through every parent, and not only the first
	unconditional bool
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
			if child == nil || p.isWithin(child) {
				continue
			}
			nesting := Nesting{Parent: p, Child: child, ID: r.ID}
			p.Children = append(p.Children, nesting)
			child.Parents = append(child.Parents, nesting)
		}
		for _, earlier := range p.After {
			if placeOf[earlier] != nil && earlier.Account == p.Account {
				p.Earlier = append(p.Earlier, placeOf[earlier])
				placeOf[earlier].Later = append(placeOf[earlier].Later, p)
			}
		}
	}
	for _, p := range places {
		p.findRoots()
	}
	return places
}

// isWithin reports whether p is the other place, or is nested in it.
func (p *Place) isWithin(other *Place) bool {
	return p == other || len(other.Children) > 0 && slices.Contains(reachable(p, (*Place).parents), other)
}

func (p *Place) findRoots() {
	if p.root != nil {
		return
	}
	if len(p.Parents) == 0 {
		p.root = p
		p.roots = []*Place{p}
		p.unconditional = true
		return
	}
	seen := map[*Place]bool{}
	for _, parent := range p.parents() {
		parent.findRoots()
		for _, root := range parent.roots {
			if !seen[root] {
				seen[root] = true
				p.roots = append(p.roots, root)
			}
		}
	}
	first := p.Parents[0]
	p.root = first.Parent.root
	p.unconditional = first.Parent.unconditional && first.Parent.Template.Resource(first.ID).Condition == ""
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

// Root returns the top-level stack of the first parent.
func (p *Place) Root() *Place { return p.root }

// Unconditional reports whether the stack is deployed whenever its root is.
func (p *Place) Unconditional() bool { return p.unconditional }

// Scope is something that stacks have in common. One of its fields is set.
type Scope struct {
	Account, Deployment, Folder string
	Root                        *Place
}

// Scopes returns the stack's account, deployment and top-level stacks. It shares
// one of them with each stack that it [Place.IsDeployedWith].
func (p *Place) Scopes() []Scope {
	var scopes []Scope
	if p.root.Account != "" {
		scopes = append(scopes, Scope{Account: p.root.Account})
	}
	if p.root.Deployment != "" {
		scopes = append(scopes, Scope{Deployment: p.root.Deployment})
	}
	for _, root := range p.roots {
		scopes = append(scopes, Scope{Root: root})
	}
	return scopes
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
	return slices.ContainsFunc(other.roots, func(root *Place) bool { return slices.Contains(p.roots, root) })
}

// LiesBeside reports whether two stacks are files in one folder, and are not known
// to go to different accounts.
func (p *Place) LiesBeside(other *Place) bool {
	a, b := p.Root().Account, other.Root().Account
	return p.Folder != "" && p.Folder == other.Folder && (a == b || a == "" || b == "")
}

// Predecessors returns the top-level stacks that are deployed before this one's starts.
func (p *Place) Predecessors() map[*Place]bool {
	found := map[*Place]bool{}
	for _, earlier := range reachable(p.root, func(p *Place) []*Place { return p.Earlier })[1:] {
		found[earlier] = true
	}
	return found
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
