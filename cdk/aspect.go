package cdk

import (
	"fmt"
	"slices"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/constructs-go/constructs/v10"
)

// hook makes the ensurer run when scope is synthesized. Aspects do not enter a
// stage, so each stage gets its own.
func (e *ensurer) hook(scope constructs.Construct) {
	options := &awscdk.AspectOptions{Priority: awscdk.AspectPriority_READONLY()}
	awscdk.Aspects_Of(scope).Add(&trigger{ensurer: e, root: scope}, options)
	for _, stage := range under[awscdk.Stage](scope) {
		if !same(stage, scope) {
			awscdk.Aspects_Of(stage).Add(&trigger{ensurer: e, root: stage}, options)
		}
	}
	atSynth(scope.Node().Root(), func() []string { return e.missed(scope) })
}

// trigger is the aspect that runs an ensurer on the stacks of one assembly.
type trigger struct {
	ensurer *ensurer
	root    constructs.Construct
	started bool
}

// Visit implements [awscdk.IAspect]. It is called for every construct, root
// first, so it must stay cheap.
func (t *trigger) Visit(node constructs.IConstruct) {
	if m, ok := node.(*marker); ok && m.owner == t {
		t.root.Node().TryRemoveChild(m.Node().Id())
		m.Run()
	}
	if t.started {
		return
	}
	t.started = true

	// Other aspects may change the stacks before they are read, and may tie what is
	// added to them to other resources, through a boundary or a tag.
	t.afterOtherAspects("Declare", func() {
		unordered := t.ensurer.declare(t.stacks())
		t.afterOtherAspects("Order", func() {
			for _, stack := range unordered {
				t.ensurer.order(stack)
			}
		})
	})
}

// afterOtherAspects puts a marker last in the tree, where aspects reach it last.
func (t *trigger) afterOtherAspects(step string, run func()) {
	// Without this flag aspects make one pass, and reach only what is added now.
	if !orZero(awscdk.FeatureFlags_Of(t.root).IsEnabled(new("@aws-cdk/core:aspectStabilization"))) {
		run()
		return
	}
	constructs.NewConstruct_Override(&marker{owner: t, run: run}, t.root, new(fmt.Sprint(ensuredID, step, len(t.ensurer.path))))
}

func (t *trigger) stacks() []awscdk.Stack {
	assembly := t.root
	if !*awscdk.Stage_IsStage(assembly) {
		assembly = awscdk.Stage_Of(assembly)
	}
	return slices.DeleteFunc(stacksUnder(t.root), func(stack awscdk.Stack) bool {
		return !same(awscdk.Stage_Of(stack), assembly) || ensurerOf(stack) != t.ensurer
	})
}

// marker is a construct that exists only to be visited.
type marker struct {
	constructs.Construct
	owner *trigger
	run   func()
}

// Run is exported because jsii requires a method of every Go construct.
func (m *marker) Run() { m.run() }

// missed reports the stacks that lack roles because their stage had no trigger
// when it was synthesized.
func (e *ensurer) missed(scope constructs.Construct) []string {
	var problems []string
	for _, stack := range stacksUnder(scope) {
		if !e.seen[pathOf(stack)] && ensurerOf(stack) == e && !e.gapOf(stack).empty() {
			problems = append(problems, pathOf(stack)+" needs service-linked roles, but EnsureServiceLinkedRoles could not reach its stage: "+
				"call it after the stage is created, and before the stage is added to a pipeline")
		}
	}
	return problems
}

// ensurerOf returns the call nearest to a stack, or nil.
func ensurerOf(stack awscdk.Stack) *ensurer {
	for _, scope := range slices.Backward(*stack.Node().Scopes()) {
		if e := ensurerOn(scope); e != nil {
			return e
		}
	}
	return nil
}

func ensurerOn(scope constructs.IConstruct) *ensurer {
	for _, aspect := range *awscdk.Aspects_Of(scope).All() {
		if t, ok := aspect.(*trigger); ok && t.ensurer.path == pathOf(scope) {
			return t.ensurer
		}
	}
	return nil
}
