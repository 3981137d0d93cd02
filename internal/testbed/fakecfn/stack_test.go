package fakecfn

import (
	"encoding/json"
	"errors"
	"fmt"
	"testing"

	"github.com/ensureslr/ensure-slr/internal/testbed/expect"
	"github.com/ensureslr/ensure-slr/internal/testbed/fakeiam"
)

func TestAResourceWhoseConditionIsFalse(t *testing.T) {
	for use, refused := range map[string]bool{
		"DependsOn: Absent":                              true,
		"DependsOn: [Absent], Condition: Never":          false,
		"Properties: {A: !Ref Absent}":                   true,
		"Properties: {A: [!GetAtt Absent.Arn]}":          true,
		`Properties: {A: !Sub "${Absent.Arn}"}`:          true,
		"Properties: {A: !If [Never, !Ref Absent, b]}":   false,
		"Properties: {A: !If [Never, b, !Ref Absent ] }": true,
	} {
		err := New(fakeiam.New(), "us-east-1").Stack("app").Deploy(fmt.Appendf(nil, `
Conditions: {Never: !Equals [a, b]}
Resources:
  Absent: {Type: AWS::SNS::Topic, Condition: Never}
  User: {Type: AWS::SNS::Topic, %s}`, use), nil)
		if refused {
			expect.Error(t, err, "Unresolved resource dependencies [Absent]")
		} else {
			expect.NoError(t, err)
		}
	}
}

func TestAMacro(t *testing.T) {
	const app = `
Transform: [AWS::Serverless-2016-10-31, {Name: Mine, Parameters: {Size: 1.50, Of: !Ref Names}}]
Parameters: {Names: {Type: CommaDelimitedList, Default: "a,b"}}
Resources: {Table: {Type: AWS::Serverless::SimpleTable, Properties: {On: true, Name: !Ref Names}}}`
	cloud := New(fakeiam.New(), "us-east-1")
	deploy := func(response string, failure error) error {
		cloud.Invoke = func(_ Function, event []byte) ([]byte, error) {
			expect.Contains(t, string(event), `"transformId":"111122223333::Mine"`, `"params":{"Of":["a","b"],"Size":1.50}`,
				`"templateParameterValues":{"Names":["a","b"]}`, `{"Properties":{"Name":{"Ref":"Names"},"On":true},"Type":"AWS::DynamoDB::Table"}`)
			expect.Lacks(t, string(event), `"Transform"`)
			var request struct{ RequestID string }
			expect.NoError(t, json.Unmarshal(event, &request))
			return fmt.Appendf(nil, `{"requestId": %q, %s}`, request.RequestID, response), failure
		}
		return cloud.Stack("app").Deploy([]byte(app), nil)
	}
	const success = `"status": "SUCCESS", "fragment": {"Resources": {"Added": {"Type": "AWS::SNS::Topic", "Properties": {"N": 7}}}}`
	expect.Error(t, deploy(success, nil), "no transform named 111122223333::Mine")

	expect.NoError(t, cloud.Stack("macro").Deploy([]byte(`
Resources:
  Function: {Type: AWS::Lambda::Function}
  Macro: {Type: AWS::CloudFormation::Macro, Properties: {Name: Mine, FunctionName: !GetAtt Function.Arn}}`), nil))
	expect.Error(t, deploy(success, errors.New("thrown")), "malformed response")
	expect.Error(t, deploy(`"status": "failure", "errorMessage": "why"`, nil), "failed with: why")
	expect.Error(t, deploy(`"status": "success"`, nil), "unsupported structure")
	expect.NoError(t, deploy(success, nil))
	expect.Equal(t, "resources", len(cloud.Stack("app").Resources), 1)
	expect.Equal[any](t, "the property", cloud.Stack("app").Resources["Added"].Properties["N"], "7")
}

func TestAnExportInUseStays(t *testing.T) {
	cloud := New(fakeiam.New(), "us-east-1")
	export := func(stack, value string) error {
		return cloud.Stack(stack).Deploy([]byte("Outputs: {Out: {Export: {Name: shared}, Value: "+value+"}}"), nil)
	}
	expect.NoError(t, export("owner", "a"))
	expect.Error(t, export("other", "a"), "already exported by stack owner")
	expect.NoError(t, cloud.Stack("user").Deploy([]byte("Outputs: {In: {Value: !ImportValue shared}}"), nil))
	expect.Error(t, export("owner", "b"), "in use by user")
	expect.Error(t, cloud.Stack("owner").Delete(), "in use by user")
	expect.NoError(t, cloud.Stack("user").Delete())
	expect.NoError(t, cloud.Stack("owner").Delete())
}
