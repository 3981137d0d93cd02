package cdk

import (
	"slices"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/constructs-go/constructs/v10"

	"github.com/ensureslr/ensure-slr/cdk/internal/construct"
	"github.com/ensureslr/ensure-slr/internal/contract"
	"github.com/ensureslr/ensure-slr/internal/need"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// place is a resource of some stack.
type place struct {
	*view
	id string
}

// pending finds the dependencies that CDK writes only after the aspects: those
// between constructs, and those of references to other stacks. A plan needs them
// to reuse an earlier stack's role, and to make no cycle.
type pending struct {
	deployment
	owners  map[string][]*view // by logical ID
	ofScope map[string][]place // by path
	seen    map[place]bool
	edits   map[*view][]template.Edit
}

func (d deployment) addPendingDependencies() {
	p := pending{d, map[string][]*view{}, map[string][]place{}, map[place]bool{}, map[*view][]template.Edit{}}
	for _, v := range d.views {
		for _, r := range v.Template.Resources {
			p.owners[r.ID] = append(p.owners[r.ID], v)
		}
	}

	// Each call to jsii costs, so constructs are followed only from where it matters.
	needs := need.Find(d.stacks()...)
	for i, v := range d.views {
		for _, r := range v.Template.Resources {
			for _, name := range v.Template.UnknownNames(r) {
				p.link(place{v, r.ID}, p.owner(v, name))
			}
			if r.Properties.Get(contract.PropService) != nil || r.Properties.Get(contract.PropServices) != nil || v.parent != nil {
				p.follow(place{v, r.ID})
			}
		}
		if len(d.views) == 1 {
			continue // No earlier stack can provide a role.
		}
		for _, n := range needs.Of(needs.Places[i]).Needs() {
			for _, use := range n.Uses {
				if use.Wanted && !use.Declared {
					p.follow(place{v, use.Resource.ID})
				}
			}
		}
	}
	for v, edits := range p.edits {
		v.Template = v.Template.Apply(edits)
	}
}

// owner returns the resource of another stack that v refers to, if only one can be meant.
func (p pending) owner(v *view, id string) place {
	for _, near := range []func(*view) bool{
		func(other *view) bool { return other.root() == v.root() },
		func(other *view) bool { return *other.stack.Environment() == *v.stack.Environment() },
	} {
		found := slices.DeleteFunc(slices.Clone(p.owners[id]), func(other *view) bool { return !near(other) })
		if len(found) == 1 {
			return place{found[0], id}
		}
	}
	return place{}
}

// follow links a resource, and all that it waits for, to what their constructs depend on.
func (p pending) follow(at place) {
	if p.seen[at] || at.view == nil || at.resource(at.id) == nil {
		return
	}
	p.seen[at] = true
	r := at.Template.Resource(at.id)
	for _, dependency := range at.Template.Dependencies(r) {
		p.follow(place{at.view, dependency.ID})
	}
	for _, name := range at.Template.UnknownNames(r) {
		p.follow(p.owner(at.view, name))
	}
	for _, to := range p.dependenciesOf(at.resource(at.id)) {
		p.link(at, to)
		p.follow(to)
	}
}

// dependenciesOf returns the resources that a construct or its scopes depend on.
func (p pending) dependenciesOf(c constructs.IConstruct) []place {
	node := c.Node()
	path := *node.Path()
	if found, ok := p.ofScope[path]; ok || path == "" {
		return found
	}
	found, ok := p.ofScope[construct.ParentPath(path)]
	if !ok {
		found = p.dependenciesOf(node.Scope())
	}
	found = slices.Clip(found)
	for _, dependency := range *node.Dependencies() {
		found = append(found, p.placesIn(dependency)...)
	}
	p.ofScope[path] = found
	return found
}

func (p pending) placesIn(c constructs.IConstruct) []place {
	// Any resource of a top-level stack stands for them all.
	if v := p.byPath[construct.Path(c)]; v != nil && v.parent == nil && len(v.Template.Resources) > 0 {
		return []place{{v, v.Template.Resources[0].ID}}
	}
	var found []place
	for _, r := range construct.ResourcesUnder(c) {
		if v := p.byPath[construct.Path(awscdk.Stack_Of(r))]; v != nil {
			found = append(found, place{v, construct.LogicalID(r)})
		}
	}
	return found
}

// link records a dependency as CDK will: in the nearest stack that holds both
// resources, or else between their top-level stacks.
func (p pending) link(from, to place) {
	if to.view == nil {
		return
	}
	for a := from; a.view != nil; a = (place{a.parent, a.idInParent}) {
		for b := to; b.view != nil; b = (place{b.parent, b.idInParent}) {
			if a.view != b.view {
				continue
			}
			if a.id != b.id {
				edit := template.Edit{Path: []string{"Resources", a.id, "DependsOn"}, Items: []*template.Node{template.Text(b.id)}}
				p.edits[a.view] = append(p.edits[a.view], edit)
			}
			return
		}
	}
	if later, earlier := from.root(), to.root(); !slices.Contains(later.After, earlier.Stack) {
		later.After = append(later.After, earlier.Stack)
	}
}
