package cdk

import (
	"fmt"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"
	"github.com/aws/jsii-runtime-go/runtime"
)

// validation is a struct because jsii calls back only to a pointer to one.
type validation struct {
	problems func() []string
}

// Validate implements [constructs.IValidation].
func (v *validation) Validate() *[]*string {
	return new(append([]*string{}, *jsii.Strings(v.problems()...)...)) // jsii refuses nil.
}

// atSynth runs problems once the tree is final. Any that it returns fail the synth.
func atSynth(scope constructs.IConstruct, problems func() []string) {
	scope.Node().AddValidation(&validation{problems})
}

// fail makes the synth fail.
func fail(scope constructs.IConstruct, format string, args ...any) {
	atSynth(scope, func() []string { return []string{fmt.Sprintf(format, args...)} })
}

// failOn makes the synth fail if err is not nil.
func failOn(scope constructs.IConstruct, err error) {
	if err != nil {
		fail(scope, "%v", err)
	}
}

// try returns what CDK throws during a call, which jsii turns into a panic.
func try(call func()) (err error) {
	defer func() {
		if thrown := recover(); thrown != nil {
			err = fmt.Errorf("%v", thrown)
		}
	}()
	call()
	return nil
}

// warn adds a warning that users can acknowledge as "ensure-slr:" and the id.
func warn(scope constructs.IConstruct, id, format string, args ...any) {
	// Newer versions of CDK give AddWarningV2 a third parameter, so no Go call compiles with all.
	runtime.InvokeVoid(awscdk.Annotations_Of(scope), "addWarningV2", []any{"ensure-slr:" + id, fmt.Sprintf(format, args...)})
}
