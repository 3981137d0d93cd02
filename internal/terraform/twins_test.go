package terraform

import (
	"encoding/json"
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/ensureslr/ensure-slr/internal/testbed/expect"
)

var schemaFile = flag.String("schema", "", "the output of `tofu providers schema -json`; see testdata/regenerate")

// withoutTwin says why a trigger's type is not in the table.
var withoutTwin = map[string]string{
	"AWS::EC2::FlowLog":            "aws_flow_log has no tag fields, and only those need the role",
	"AWS::LicenseManager::License": "the provider has no resource that creates a licence",
	"AWS::Serverless::GraphQLApi":  "it is SAM's form of AWS::AppSync::GraphQLApi",
	"Custom::AWSCDK-EKS-Cluster":   "it is CDK's form of AWS::EKS::Cluster",
}

// trigger is a row of the engine's tables: a type, a service and a condition.
type trigger struct {
	resourceType string
	condition    []string
}

func triggers(t *testing.T, level string) (rows []trigger) {
	t.Helper()
	table, err := os.ReadFile("../need/triggers/" + level + ".tsv")
	expect.NoError(t, err)
	for line := range strings.Lines(string(table)) {
		if words := strings.Fields(line); len(words) > 1 && strings.Contains(words[0], "::") {
			rows = append(rows, trigger{words[0], words[2:]})
		}
	}
	if len(rows) == 0 {
		t.Fatalf("no %s trigger", level)
	}
	return rows
}

// unmapped returns the property paths of the condition that the twin lacks.
func (row trigger) unmapped(w twin) (paths []string) {
	for i, word := range row.condition {
		if word != "not" && (i == 0 || row.condition[i-1] == "and" || row.condition[i-1] == "not") && !has(w.fields, word) {
			paths = append(paths, word)
		}
	}
	return paths
}

func has(fields []field, path string) bool {
	return slices.ContainsFunc(fields, func(f field) bool {
		rest, inside := strings.CutPrefix(path, f.property+".")
		return path == f.property || inside && has(f.fields, rest)
	})
}

func TestEveryTriggerThatCountsHasATwin(t *testing.T) {
	for _, row := range slices.Concat(triggers(t, "required_never_created"), triggers(t, "required_first_use_fails"), triggers(t, "likely")) {
		found := false
		for name, w := range twins {
			if w.resourceType == row.resourceType {
				found = true
				expect.Same(t, "what "+name+" lacks", row.unmapped(w))
			}
		}
		if found == (withoutTwin[row.resourceType] != "") {
			t.Errorf("%s needs either a twin or a reason in withoutTwin", row.resourceType)
		}
	}
}

func TestNoTriggerTakesAnUnmappedPropertyForAbsent(t *testing.T) {
	for _, row := range triggers(t, "automatic") {
		for name, w := range twins {
			if w.resourceType == row.resourceType && (slices.Contains(row.condition, "absent") || slices.Contains(row.condition, "not")) {
				expect.Same(t, "what "+name+" lacks", row.unmapped(w))
			}
		}
	}
}

type schemaBlock struct {
	Attributes map[string]struct{ Computed bool }
	Blocks     map[string]struct{ Block schemaBlock } `json:"block_types"`
}

func TestTwinsFitTheProvider(t *testing.T) {
	if *schemaFile == "" {
		t.Skip("the provider is 1.3 GB: run testdata/regenerate")
	}
	text, err := os.ReadFile(*schemaFile)
	expect.NoError(t, err)
	var schema struct {
		Providers map[string]struct {
			Resources map[string]struct{ Block schemaBlock } `json:"resource_schemas"`
		} `json:"provider_schemas"`
	}
	expect.NoError(t, json.Unmarshal(text, &schema))

	for name, w := range twins {
		if resource, ok := schema.Providers["registry.terraform.io/hashicorp/aws"].Resources[name]; ok {
			fit(t, name, w.fields, resource.Block)
		} else if strings.HasPrefix(name, "aws_") {
			t.Errorf("the provider has no %s", name)
		}
	}
}

// fit checks names, and which arguments are computed. A schema does not say that
// of a block.
func fit(t *testing.T, path string, fields []field, schema schemaBlock) {
	t.Helper()
	for _, f := range fields {
		attribute, isAttribute := schema.Attributes[f.argument]
		nested, isBlock := schema.Blocks[f.argument]
		switch path := path + "." + f.argument; {
		case isBlock && f.fields != nil:
			fit(t, path, f.fields, nested.Block)
		case isAttribute && f.fields == nil:
			expect.Equal(t, path+" is computed", f.computed, attribute.Computed)
		default:
			t.Errorf("the provider has no %s of this form", path)
		}
	}
}
