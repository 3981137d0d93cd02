package construct

import (
	"fmt"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go/runtime"
)

// validation is a struct because jsii calls back only to a pointer to one.
type validation struct {
	problems func() []string
}

// Validate implements [constructs.IValidation].
func (v *validation) Validate() *[]*string {
	messages := []*string{} // jsii refuses nil.
	for _, problem := range v.problems() {
		messages = append(messages, &problem)
	}
	return &messages
}

// AddValidation runs problems once the tree is final. Any that it returns fail the synth.
func AddValidation(scope constructs.IConstruct, problems func() []string) {
	scope.Node().AddValidation(&validation{problems})
}

// Fail makes the synth fail.
func Fail(scope constructs.IConstruct, format string, args ...any) {
	AddValidation(scope, func() []string { return []string{fmt.Sprintf(format, args...)} })
}

// FailOn makes the synth fail if err is not nil.
func FailOn(scope constructs.IConstruct, err error) {
	if err != nil {
		Fail(scope, "%v", err)
	}
}

// Try returns what CDK throws during a call, which jsii turns into a panic.
func Try(call func()) (err error) {
	defer func() {
		if thrown := recover(); thrown != nil {
			err = fmt.Errorf("%v", thrown)
		}
	}()
	call()
	return nil
}

// Warn adds a warning that users can acknowledge as "ensure-slr:" and the id.
func Warn(scope constructs.IConstruct, id, format string, args ...any) {
	// Newer versions of CDK give AddWarningV2 a third parameter, so no Go call compiles with all.
	runtime.InvokeVoid(awscdk.Annotations_Of(scope), "addWarningV2", []any{"ensure-slr:" + id, fmt.Sprintf(format, args...)})
}
