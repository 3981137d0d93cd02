package cdk

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/constructs-go/constructs/v10"

	"github.com/ensureslr/ensure-slr/cdk/internal/construct"
)

// finisher is the aspect that works on a stage once every other aspect has. To
// read a stack any earlier would freeze its lazy values, and undo later changes.
//
// CDK has no hook for that moment, so the finisher puts a marker last in the
// tree, and acts when the aspects reach it.
type finisher struct {
	stage       awscdk.Stage
	assembly    *assembly
	application awscdk.AspectApplication

	stacks  []awscdk.Stack // parents first
	changed bool           // a construct was visited since the last marker
	markers int
}

// afterAspects has an assembly take its steps. While a step adds constructs, the
// aspects visit those and there is another step.
func afterAspects(stage awscdk.Stage, a *assembly) {
	f := &finisher{stage: stage, assembly: a}
	aspects := awscdk.Aspects_Of(stage)
	aspects.Add(f, &awscdk.AspectOptions{Priority: new(float64(math.MaxInt32))})
	applied := *aspects.Applied()
	f.application = applied[len(applied)-1]
}

// findAssembly returns the one that was given to afterAspects for a stage, or nil.
func findAssembly(stage awscdk.Stage) *assembly {
	for _, aspect := range *awscdk.Aspects_Of(stage).All() {
		if f, ok := aspect.(*finisher); ok {
			return f.assembly
		}
	}
	return nil
}

// Visit implements [awscdk.IAspect]. It is called for every construct, so it
// must stay cheap.
func (f *finisher) Visit(node constructs.IConstruct) {
	switch node := node.(type) {
	case *marker:
		node.Run()
		return
	case awscdk.Stack:
		f.stacks = append(f.stacks, node)
	}
	f.changed = true
	if f.markers == 0 {
		f.start()
	}
}

// start runs on the stage itself, after the other aspects there.
func (f *finisher) start() {
	// From now on it goes first: CDK refuses an aspect that is added to a construct
	// after one of a higher priority has visited it.
	f.application.SetPriority(new(0.0))

	// Synth has an option for stabilization that cannot be read. It shows in whether
	// an aspect that is added now is applied.
	f.mark(f.stage, func(outer constructs.Construct) {
		late := &witness{}
		awscdk.Aspects_Of(outer).Add(late, &awscdk.AspectOptions{Priority: new(0.0)})
		f.mark(outer, func(constructs.Construct) {
			construct.Remove(outer)
			if late.applied {
				f.onceStable()
			} else {
				f.inThisPass()
			}
		})
	})
}

// onceStable takes each step after a pass in which no aspect had anything to do.
func (f *finisher) onceStable() {
	if !f.changed && len(f.assembly.step(f.stacks)) == 0 {
		return
	}
	f.changed = false
	f.mark(f.stage, func(m constructs.Construct) {
		construct.Remove(m)
		f.onceStable()
	})
}

// inThisPass takes every step now. CDK will make no other pass, so this brings
// the aspects, such as tags and boundaries, to what is added.
func (f *finisher) inThisPass() {
	for added := f.assembly.step(f.stacks); len(added) > 0; added = f.assembly.step(f.stacks) {
		for _, node := range added {
			f.applyAspects(node)
		}
	}
}

func (f *finisher) applyAspects(node constructs.IConstruct) {
	var all []awscdk.AspectApplication
	for _, scope := range (*node.Node().Scopes())[len(*f.stage.Node().Scopes())-1:] {
		all = append(all, *awscdk.Aspects_Of(scope).Applied()...)
	}
	slices.SortStableFunc(all, func(a, b awscdk.AspectApplication) int { return cmp.Compare(*a.Priority(), *b.Priority()) })

	applied := map[awscdk.IAspect]bool{}
	for _, application := range all {
		if aspect := application.Aspect(); !applied[aspect] {
			applied[aspect] = true
			aspect.Visit(node)
		}
	}
	for _, child := range *node.Node().Children() {
		f.applyAspects(child)
	}
}

// mark adds a marker as the last child of scope. CDK visits a path only once, so
// each has an ID of its own.
func (f *finisher) mark(scope constructs.Construct, run func(marker constructs.Construct)) {
	f.markers++
	constructs.NewConstruct_Override(&marker{run: run}, scope, new(fmt.Sprint(ensuredID, "Marker", f.markers)))
}

// marker is a construct that exists only to be visited.
type marker struct {
	constructs.Construct
	run func(constructs.Construct)
}

// Run is exported because jsii requires a method of every Go construct.
func (m *marker) Run() { m.run(m) }

// witness is an aspect that records whether it was applied.
type witness struct {
	applied bool
}

// Visit implements [awscdk.IAspect].
func (w *witness) Visit(constructs.IConstruct) { w.applied = true }
