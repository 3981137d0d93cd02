package read

import (
	"slices"

	"github.com/aws/constructs-go/constructs/v10"

	"github.com/ensureslr/ensure-slr/cdk/internal/construct"
	"github.com/ensureslr/ensure-slr/cdk/internal/render"
	"github.com/ensureslr/ensure-slr/internal/contract"
	"github.com/ensureslr/ensure-slr/internal/need"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// Final renders stacks that CDK has prepared, and gives the engine their templates and order.
func Final(stacks []*Stack) {
	for _, s := range stacks {
		s.Rendered = render.Template(s.Construct)
	}
	linkStacks(stacks)
}

func linkStacks(stacks []*Stack) {
	for _, s := range stacks {
		s.Template = s.Rendered
		for _, dependency := range *s.Construct.Dependencies() {
			if earlier := find(stacks, dependency); earlier != nil {
				s.deployAfter(earlier)
			}
		}
	}
}

func (s *Stack) deployAfter(earlier *Stack) {
	if !slices.Contains(s.After, earlier.Stack) {
		s.After = append(s.After, earlier.Stack)
	}
}

// LinkDrafts gives the engine the templates and order of stacks that the caller has
// rendered, and that CDK has not prepared yet. Those templates
// lack the dependencies between constructs, and those that come from references
// to other stacks. A plan needs them to reuse a role and to make no cycle.
//
// Each call to CDK is slow, so they are added only where they can change the
// plan: for all that a declaration waits for, in nested stacks and, if forNeeds
// is true, for all that a resource with a need waits for.
func LinkDrafts(stacks []*Stack, forNeeds bool) {
	linkStacks(stacks)
	l := newLinker(stacks)
	if forNeeds && len(stacks) > 1 {
		l.followNeeds()
	}
	for _, s := range stacks {
		for _, r := range s.Rendered.Resources {
			at := resourceID{s, r.ID}
			if s.Parent != nil || isDeclaration(r) {
				l.follow(at)
			}
			certain, _ := l.referencesByName(at)
			for _, target := range certain {
				l.link(at, target)
			}
		}
	}
	for _, s := range stacks {
		s.Template = s.Rendered.Apply(l.edits[s])
	}
}

func isDeclaration(r *template.Resource) bool {
	return slices.ContainsFunc([]string{contract.PropService, contract.PropServices, contract.PropOptionalServices},
		func(name string) bool { return r.Properties.Get(name) != nil })
}

// resourceID names a resource or a parameter of any stack.
type resourceID struct {
	stack *Stack
	id    string
}

// linker gathers the dependencies that CDK has not written yet.
type linker struct {
	stacks   []*Stack
	holders  map[string][]*Stack     // the stacks that have a logical ID
	ofScope  map[string][]resourceID // what the construct at a path depends on
	followed map[resourceID]bool
	edits    map[*Stack][]template.Edit
}

func newLinker(stacks []*Stack) *linker {
	l := &linker{
		stacks:   stacks,
		holders:  map[string][]*Stack{},
		ofScope:  map[string][]resourceID{},
		followed: map[resourceID]bool{},
		edits:    map[*Stack][]template.Edit{},
	}
	for _, s := range stacks {
		for _, entry := range slices.Concat(s.Rendered.Section("Resources").Entries(), s.Rendered.Section("Parameters").Entries()) {
			l.holders[entry.Key] = append(l.holders[entry.Key], s)
		}
	}
	return l
}

func (l *linker) followNeeds() {
	needs := need.Find(ForEngine(l.stacks)...)
	for i, s := range l.stacks {
		for _, n := range needs.Of(needs.Places[i]).Needs() {
			for _, use := range n.Uses {
				// The plan makes such a use wait directly, whatever else it waits for.
				getsDirectWait := use.Declared && !use.Ordered
				if use.Wanted && !getsDirectWait {
					l.follow(resourceID{s, use.Resource.ID})
				}
			}
		}
	}
}

// follow links a resource, and all that it waits for, to what they depend on.
func (l *linker) follow(at resourceID) {
	if l.followed[at] {
		return
	}
	l.followed[at] = true
	rendered := at.stack.Rendered.Resource(at.id)
	if rendered == nil || at.stack.Resource(at.id) == nil {
		return
	}
	for _, target := range slices.Concat(l.references(at), l.dependenciesOf(at.stack.Resource(at.id))) {
		l.link(at, target)
		l.follow(target)
	}
	for _, dependency := range at.stack.Rendered.Dependencies(rendered) {
		l.follow(resourceID{at.stack, dependency.ID})
	}
}

// dependenciesOf returns the resources that a construct or its scopes depend on.
func (l *linker) dependenciesOf(c constructs.IConstruct) []resourceID {
	node := c.Node()
	path := *node.Path()
	if found, known := l.ofScope[path]; known || path == "" {
		return found
	}
	inherited, known := l.ofScope[construct.ParentPath(path)]
	if !known {
		inherited = l.dependenciesOf(node.Scope())
	}
	found := slices.Clone(inherited)
	for _, dependency := range *node.Dependencies() {
		found = append(found, l.resourcesIn(dependency)...)
	}
	l.ofScope[path] = found
	return found
}

func (l *linker) resourcesIn(c constructs.IConstruct) []resourceID {
	if s := find(l.stacks, c); s != nil && s.Parent == nil {
		return []resourceID{{stack: s}} // Only the order of the two stacks matters.
	}
	var found []resourceID
	for _, r := range construct.ResourcesUnder(c) {
		if s := find(l.stacks, r.Stack()); s != nil {
			found = append(found, resourceID{s, construct.LogicalID(r)})
		}
	}
	return found
}

// link records a dependency as CDK will: in the nearest stack that holds both
// resources, or else between their top-level stacks.
func (l *linker) link(from, to resourceID) {
	for a := from; a.stack != nil; a = a.inParent() {
		for b := to; b.stack != nil; b = b.inParent() {
			if a.stack != b.stack {
				continue
			}
			if a.id != b.id && a.stack.Rendered.Resource(b.id) != nil {
				edit := template.Edit{Path: []string{"Resources", a.id, "DependsOn"}, Items: []*template.Node{template.Text(b.id)}}
				l.edits[a.stack] = append(l.edits[a.stack], edit)
			}
			return
		}
	}
	from.stack.Root().deployAfter(to.stack.Root())
}

// inParent returns the resource that deploys r's stack. It has no stack if that is top-level.
func (r resourceID) inParent() resourceID {
	return resourceID{r.stack.Parent, r.stack.idInParent}
}
