package apply

import (
	"slices"

	"github.com/ensureslr/ensure-slr/cdk/internal/construct"
	"github.com/ensureslr/ensure-slr/cdk/internal/read"
	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/stack"
)

// ensuredRole is a role that we have declared in a stack.
type ensuredRole struct {
	stack *read.Stack
	spec  role.Spec
}

func (a *app) recordEnsured(s *read.Stack, specs []role.Spec) {
	for _, spec := range specs {
		a.ensured = append(a.ensured, ensuredRole{s, spec})
	}
}

// findNativeRoles learns the native roles in the stacks of the stage at path. It
// searches the whole app only once for each call, because that is slow.
func (a *app) findNativeRoles(path string, stacks []*read.Stack) {
	if path != "" && !a.nativesCurrent {
		stacks = read.Stacks(a.root)
		a.nativesCurrent = true
	}
	if !slices.ContainsFunc(stacks, func(s *read.Stack) bool { return s.Stage != "" }) {
		return // The app has no stage.
	}
	for _, native := range read.NativeRoles(stacks) {
		if !slices.ContainsFunc(a.natives, func(known read.NativeRole) bool { return known.Path == native.Path }) {
			a.natives = append(a.natives, native)
			a.failIfEnsured(native)
		}
	}
}

// failIfEnsured handles a native role that appears after another stage was synthesized.
func (a *app) failIfEnsured(native read.NativeRole) {
	for _, ensured := range a.ensured {
		account := ensured.stack.Account
		mayShareAccount := account == native.Account || account == "" || native.Account == ""
		if mayShareAccount && ensured.spec.Is(native.Spec) {
			construct.Fail(a.root, "%s fails if the role of %s exists, and EnsureServiceLinkedRoles had ensured that role in %s before it could see this resource: "+
				"build all stages before you add one to a pipeline, or add the service to Exclude", native.Path, native.Spec, ensured.stack.Name)
		}
	}
}

// nativeRolesOutside returns the native roles of other stages. They are given as
// stacks of this stage that nothing waits for, since they may be deployed at any time.
func (a *app) nativeRolesOutside(stage string) []*stack.Stack {
	var stacks []*stack.Stack
	for _, native := range a.natives {
		if native.Stage != stage {
			native.Deployment = "/" + stage
			stacks = append(stacks, &native.Stack)
		}
	}
	return stacks
}

// failIfUnreached fails the synth if a stack needs a role, and its stage was
// synthesized without the call that applies to it.
func (a *app) failIfUnreached(all []*read.Stack) {
	var stages []string
	for _, s := range all {
		if a.nearestCall(s.Name) != nil && !a.covered[s.Name] && !slices.Contains(stages, s.Stage) {
			stages = append(stages, s.Stage)
		}
	}
	for _, stage := range stages {
		stacks := inStage(all, stage)
		a.setOptions(stacks)
		read.Final(stacks)
		for i, p := range a.plan(stacks) {
			if !a.covered[stacks[i].Name] && len(p.Declare)+len(p.Waits) > 0 {
				construct.Fail(a.root, "%s needs service-linked roles, but EnsureServiceLinkedRoles could not reach its stage: "+
					"call it after the stage is created, and before the stage is added to a pipeline", stacks[i].Name)
			}
		}
	}
}
