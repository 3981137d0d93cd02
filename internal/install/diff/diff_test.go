package diff_test

import (
	"fmt"
	"testing"

	"github.com/ensureslr/ensure-slr/internal/install/diff"
	"github.com/ensureslr/ensure-slr/internal/testbed/expect"
)

const original = `
Transform: AWS::Serverless-2016-10-31
Resources:
  F:
    Type: AWS::Serverless::Function
    Properties: {CodeUri: ., Timeout: 890, Role: !GetAtt R.Arn, Layers: [a, b]}
`

func TestCompare(t *testing.T) {
	function := func(properties string) string {
		return "Resources: {F: {Type: AWS::Lambda::Function, Properties: {" + properties + "}}}"
	}
	for edited, want := range map[string]string{
		// As "sam package" leaves it, and as the transform does.
		`{"Transform": "AWS::Serverless-2016-10-31", "Resources": {"F": {"Type": "AWS::Serverless::Function", "Metadata": {"SamResourceId": "F"},
		  "Properties": {"Layers": ["a", "b"], "CodeUri": "s3://b/k", "Timeout": "890", "Role": {"Fn::GetAtt": ["R", "Arn"]}}}}}`: "[]",
		function(`Code: {S3Key: k}, Timeout: 890, Role: !GetAtt [R, Arn], Layers: [a, b], Tags: [{Key: "lambda:createdBy", Value: SAM}]`): "[]",

		function("Timeout: 9, Role: !GetAtt R.Arn, Layers: [a, b]"):      `[Resources.F.Properties.Timeout was changed to "9"]`,
		function("Role: !GetAtt R.Arn, Layers: [a, b]"):                  `[Resources.F.Properties.Timeout was removed: "890"]`,
		function("Timeout: 890, Role: !Ref R, Layers: [a, b]"):           `[Resources.F.Properties.Role was changed to {"Ref":"R"}]`,
		function("Timeout: 890, Role: !GetAtt R.Arn, Layers: [c, a, b]"): `[Resources.F.Properties.Layers[0] was added: "c"]`,
		function("Timeout: 890, Role: !GetAtt R.Arn, Layers: [a, c]"):    `[Resources.F.Properties.Layers[1] was changed to "c"]`,
		function("Timeout: 890, Role: !GetAtt R.Arn, Layers: [a, b, b]"): `[Resources.F.Properties.Layers was changed to ["a","b","b"]]`,

		function("Timeout: 890, Role: !GetAtt R.Arn, Layers: [a, b], Tags: [{Key: a, Value: b}]"): `[Resources.F.Properties.Tags was added: [{"Key":"a","Value":"b"}]]`,
	} {
		before, err := diff.Read(original)
		expect.NoError(t, err)
		after, err := diff.Read(edited)
		expect.NoError(t, err)
		expect.Equal(t, edited, fmt.Sprint(diff.Compare(before, after)), want)
	}
}
