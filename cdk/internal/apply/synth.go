// Package apply is EnsureServiceLinkedRoles at work: it has a plan made for each
// stage of an app, and applies it. This file says when each thing happens.
//
// CDK synthesizes the stages of an app one by one, and the app itself last. For
// each, it does four things:
//
//  1. It runs the aspects.
//  2. It prepares: it writes DependsOn, turns references between stacks into
//     exports and parameters, and hashes the templates of nested stacks.
//  3. It validates, unless the app turns that off.
//  4. It writes the templates.
//
// We work between 1 and 2. Any earlier, reading a stack would undo the changes
// of later aspects, because CDK keeps a lazy value once it has been read. Any
// later, what we add could not refer to another stack, and a nested template would
// not match its hash.
package apply

import (
	"errors"
	"slices"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/constructs-go/constructs/v10"

	"github.com/ensureslr/ensure-slr/cdk/internal/construct"
	"github.com/ensureslr/ensure-slr/cdk/internal/read"
	"github.com/ensureslr/ensure-slr/cdk/internal/render"
	"github.com/ensureslr/ensure-slr/internal/plan"
)

// app is what we know of one CDK app. Its maps are by construct path.
type app struct {
	root  awscdk.Stage
	calls map[string]*Call

	hooked   map[string]bool // the stages that will call prepare
	prepared map[string]bool // those that have
	covered  map[string]bool // the stacks that had a call when their stage was prepared

	natives        []read.NativeRole // of any stage, as far as they are known
	nativesCurrent bool              // the whole app was searched after the last call
	ensured        []ensuredRole
}

// apps is by the node of the app. jsii allows one goroutine, so it has no lock.
var apps = map[constructs.Node]*app{}

func appOf(scope constructs.IConstruct) *app {
	root := construct.AppOf(scope)
	node := root.Node()
	if apps[node] == nil {
		apps[node] = &app{
			root: root, calls: map[string]*Call{},
			hooked: map[string]bool{}, prepared: map[string]bool{}, covered: map[string]bool{},
		}
	}
	return apps[node]
}

// AtSynth applies a call to the stacks in an app, stage or stack, once they are
// synthesized. It runs while the user builds the app, so it only sets hooks.
func AtSynth(scope constructs.Construct, call *Call) error {
	a := appOf(scope)
	path := construct.Path(scope)
	if a.calls[path] != nil {
		return errors.New("EnsureServiceLinkedRoles was called twice on this scope: merge the props into one call")
	}
	a.calls[path] = call
	a.nativesCurrent = false

	for _, node := range slices.Concat(*scope.Node().Scopes(), construct.Under[constructs.IConstruct](scope)) {
		if stage, ok := node.(awscdk.Stage); ok && !a.hooked[construct.Path(stage)] {
			a.hooked[construct.Path(stage)] = true
			afterAspects(stage, func() { a.prepare(stage) })
		}
	}
	return nil
}

// prepare runs between the aspects of a stage and CDK's own preparation.
func (a *app) prepare(stage awscdk.Stage) {
	path := construct.Path(stage)
	// Older versions of CDK call the hook again for each outer stage. By then the
	// templates of this one are written.
	if path != "" && a.outerStageIsPrepared(path) {
		return
	}
	a.prepared[path] = true

	all := read.Stacks(stage)
	own := inStage(all, path)
	a.findNativeRoles(path, all)
	if a.setOptions(own) {
		a.ensure(stage, own)
	}
	if path == "" {
		a.failIfUnreached(all)
	}
}

func (a *app) outerStageIsPrepared(path string) bool {
	for path != "" {
		path = construct.ParentPath(path)
		if a.prepared[path] {
			return true
		}
	}
	return false
}

// ensure changes the stacks of one stage until the plan asks for nothing more.
//
// A stack that needs nothing is rendered once. One that we change is rendered
// again, because only its template shows an override of DependsOn, and what the
// aspects did to the provider.
func (a *app) ensure(stage awscdk.Stage, stacks []*read.Stack) {
	e := &editor{app: a, stacks: stacks, oldChildren: map[*read.Stack]int{}, tried: map[wait]bool{}}
	for _, s := range stacks {
		a.covered[s.Name] = !s.ReadOnly
		s.Rendered = render.Draft(s.Construct)
	}
	read.LinkDrafts(stacks, true)

	plans := a.plan(stacks)
	for e.apply(plans) {
		e.renderChanged()
		for e.repairWaits() {
			e.renderChanged()
		}
		plans = a.plan(stacks)
	}

	for i, s := range stacks {
		if call := a.nearestCall(s.Name); call != nil {
			call.Constructs.Inspect(s.Construct, s.Rendered)
		}
		for _, problem := range report(s, plans[i]) {
			construct.Fail(stage, "%s", problem)
		}
	}
	// A product is the one kind of stack that cannot be rendered in full before it is final.
	construct.AddValidation(stage, func() []string { return a.reportProducts(stacks) })
}

// plan returns a plan for each of the stacks of one stage.
func (a *app) plan(stacks []*read.Stack) []plan.Plan {
	all := slices.Concat(read.ForEngine(stacks), a.nativeRolesOutside(stacks[0].Stage))
	return plan.Make(plan.CDK, all...)[:len(stacks)]
}

func inStage(stacks []*read.Stack, path string) []*read.Stack {
	return slices.DeleteFunc(slices.Clone(stacks), func(s *read.Stack) bool { return s.Stage != path })
}
