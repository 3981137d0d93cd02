package cdk_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/assertions"
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"

	"github.com/ensureslr/ensure-slr/cdk"
)

// No test here is parallel: a process has one jsii kernel, and it has no lock.

const (
	ecs     = "ecs.amazonaws.com"
	spot    = "spot.amazonaws.com"
	scaling = "autoscaling.amazonaws.com"
	list    = "Custom::ServiceLinkedRoles"
	single  = "Custom::ServiceLinkedRole"
)

func TestMain(m *testing.M) {
	for name, value := range map[string]string{
		"AWS_ENDPOINT_URL": "http://127.0.0.1:1", "AWS_EC2_METADATA_DISABLED": "true", "AWS_PROFILE": "",
		"AWS_ACCESS_KEY_ID": "dummy", "AWS_SECRET_ACCESS_KEY": "dummy",
		"AWS_CONFIG_FILE": os.DevNull, "AWS_SHARED_CREDENTIALS_FILE": os.DevNull,
		"CDK_VALIDATION": "false", // CDK's own linter is slow, and these resources are skeletons.
	} {
		_ = os.Setenv(name, value)
	}
	jsii.Close() // It copied the environment before TestMain ran, and reopens on first use.
	defer jsii.Close()
	m.Run()
}

func newStack() awscdk.Stack { return awscdk.NewStack(awscdk.NewApp(nil), new("App"), nil) }

func declare(scope constructs.Construct, id, service string) cdk.ServiceLinkedRole {
	return cdk.NewServiceLinkedRole(scope, &id, &cdk.ServiceLinkedRoleProps{AwsServiceName: &service})
}

// raw adds a resource whose logical ID is its ID.
func raw(scope constructs.Construct, id, kind string, properties map[string]any) awscdk.CfnResource {
	r := awscdk.NewCfnResource(scope, &id, &awscdk.CfnResourceProps{Type: &kind, Properties: &properties})
	r.OverrideLogicalId(&id)
	return r
}

func cluster(scope constructs.Construct) awscdk.CfnResource {
	return raw(scope, "Cluster", "AWS::ECS::Cluster", map[string]any{})
}

type resource struct {
	Type       string
	Properties map[string]json.RawMessage
	DependsOn  []string
}

type template struct {
	Resources map[string]resource
	text      string
}

// synth synthesizes the whole app, and returns one stack's template.
func synth(t *testing.T, stack awscdk.Stack) template {
	t.Helper()
	stack.Node().Root().(awscdk.App).Synth(nil)
	data, err := os.ReadFile(filepath.Join(*awscdk.Stage_Of(stack).Outdir(), *stack.TemplateFile()))
	if err != nil {
		t.Fatal(err)
	}
	var compact bytes.Buffer
	var parsed template
	if err := errors.Join(json.Compact(&compact, data), json.Unmarshal(compact.Bytes(), &parsed)); err != nil {
		t.Fatal(err)
	}
	parsed.text = compact.String()
	return parsed
}

// ids returns the logical IDs of one type, or of all.
func (t template) ids(kind string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(t.Resources)), func(id string) bool {
		return kind != "" && t.Resources[id].Type != kind
	})
}

// property returns, as JSON, a property of every resource of a type.
func (t template) property(kind, name string) string {
	var all []string
	for _, id := range t.ids(kind) {
		all = append(all, string(t.Resources[id].Properties[name]))
	}
	return strings.Join(all, " ")
}

// services returns, as JSON, the strict and then the optional principals of the lists.
func (t template) services() string {
	return t.property(list, "AWSServiceNames") + t.property(list, "OptionalServiceNames")
}

// waitsOf returns the DependsOn of the first resource of a type.
func (t template) waitsOf(kind string) string {
	return strings.Join(t.Resources[t.ids(kind)[0]].DependsOn, " ")
}

// synthError returns why an app fails to synthesize, or "".
func synthError(scope constructs.Construct) (reason string) {
	defer func() {
		if p := recover(); p != nil {
			reason = fmt.Sprint(p)
		}
	}()
	scope.Node().Root().(awscdk.App).Synth(nil)
	return ""
}

func warnings(stack awscdk.Stack) string {
	var all []string
	for _, w := range *assertions.Annotations_FromStack(stack).FindWarning(new("*"), assertions.Match_StringLikeRegexp(new("ensure-slr:"))) {
		all = append(all, fmt.Sprint(*w.Id, ": ", w.Entry.Data)) //nolint:staticcheck // The assertions have no other type.
	}
	return strings.Join(all, "\n")
}
