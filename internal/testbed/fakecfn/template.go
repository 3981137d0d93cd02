package fakecfn

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// template is a template being deployed. Its values are JSON's, with every
// scalar a string.
type template struct {
	Parameters map[string]struct {
		Type, AllowedPattern string
		Default              *string
		AllowedValues        []string
	}
	Rules map[string]struct {
		RuleCondition any
		Assertions    []struct {
			Assert            any
			AssertDescription string
		}
	}
	Conditions map[string]any
	Resources  map[string]definition
	Outputs    map[string]struct {
		Value  any
		Export struct{ Name any }
	}

	cloud    *Cloud
	values   map[string]any // parameters and pseudo parameters
	deployed map[string]*Resource
	errs     []error
}

type definition struct {
	Type, Condition, DeletionPolicy string
	DependsOn                       any
	Properties                      map[string]any
}

func (s *Stack) load(source []byte, parameters map[string]string) (*template, error) {
	var root yaml.Node
	if err := yaml.Unmarshal(source, &root); err != nil {
		return nil, err
	}
	t := &template{cloud: s.cloud, deployed: map[string]*Resource{}, values: map[string]any{
		"AWS::AccountId": s.cloud.IAM.ID,
		"AWS::Partition": s.cloud.IAM.Partition,
		"AWS::Region":    s.cloud.Region,
		"AWS::StackId":   s.id,
		"AWS::StackName": s.name,
		"AWS::URLSuffix": "amazonaws.com",
		"AWS::NoValue":   nil,
	}}
	if err := json.Unmarshal(marshal(longForm(root.Content[0])), t); err != nil {
		return nil, err
	}
	for name := range parameters {
		if _, ok := t.Parameters[name]; !ok {
			t.fail("parameter %s does not exist in the template", name)
		}
	}
	t.bind(parameters)
	t.checkRules()
	return t, errors.Join(t.errs...)
}

func (t *template) bind(parameters map[string]string) {
	for name, p := range t.Parameters {
		value, given := parameters[name]
		if !given && p.Default == nil {
			t.fail("parameter %s must have a value", name)
		} else if !given {
			value = *p.Default
		}
		parts := []string{value}
		t.values[name] = value
		if p.Type == "CommaDelimitedList" {
			parts = regexp.MustCompile(`\s*,\s*`).Split(strings.TrimSpace(value), -1)
			t.values[name] = anyList(parts)
		}
		for _, part := range parts {
			if p.AllowedValues != nil && !slices.Contains(p.AllowedValues, part) ||
				p.AllowedPattern != "" && !regexp.MustCompile("^(?:"+p.AllowedPattern+")$").MatchString(part) {
				t.fail("parameter %s failed to satisfy its constraint", name)
			}
		}
	}
}

func (t *template) checkRules() {
	for name, rule := range t.Rules {
		// CDK's rule reads the account's bootstrap version, which is not modelled.
		if name == "CheckBootstrapVersion" || rule.RuleCondition != nil && t.eval(rule.RuleCondition) == false {
			continue
		}
		for _, assertion := range rule.Assertions {
			if t.eval(assertion.Assert) == false {
				t.fail("%s", assertion.AssertDescription)
			}
		}
	}
}

func (t *template) resource(id string) (*Resource, error) {
	d := t.Resources[id]
	for _, dependency := range list(d.DependsOn) {
		if _, ok := t.Resources[text(dependency)]; !ok {
			t.fail("unresolved resource dependency %s", dependency)
		}
	}
	r := &Resource{Type: d.Type, Properties: object(t.eval(d.Properties)), logicalID: id, retain: d.DeletionPolicy == "Retain"}
	return r, errors.Join(t.errs...)
}

func (t *template) outputs() (outputs, exports map[string]string, err error) {
	outputs, exports = map[string]string{}, map[string]string{}
	for name, output := range t.Outputs {
		outputs[name] = text(t.eval(output.Value))
		if output.Export.Name != nil {
			exports[text(t.eval(output.Export.Name))] = outputs[name]
		}
	}
	return outputs, exports, errors.Join(t.errs...)
}

var reference = regexp.MustCompile(`"Ref":"(\w+)"|"Fn::GetAtt":\[?"(\w+)|\$\{(\w+)`)

func (t *template) dependencies(d definition) []string {
	var ids []string
	for _, id := range list(d.DependsOn) {
		ids = append(ids, text(id))
	}
	for _, m := range reference.FindAllStringSubmatch(string(marshal(d.Properties)), -1) {
		ids = append(ids, m[1]+m[2]+m[3])
	}
	return ids
}

func (t *template) fail(format string, args ...any) {
	t.errs = append(t.errs, fmt.Errorf(format, args...))
}

// longForm turns YAML into JSON's values, and short tags into functions.
func longForm(n *yaml.Node) any {
	var value any = n.Value
	switch n.Kind {
	case yaml.MappingNode:
		fields := map[string]any{}
		for pair := range slices.Chunk(n.Content, 2) {
			fields[pair[0].Value] = longForm(pair[1])
		}
		value = fields
	case yaml.SequenceNode:
		items := []any{}
		for _, item := range n.Content {
			items = append(items, longForm(item))
		}
		value = items
	}
	switch name, tagged := strings.CutPrefix(n.Tag, "!"); {
	case !tagged || strings.HasPrefix(name, "!"):
		return value
	case name == "Ref" || name == "Condition":
		return map[string]any{name: value}
	default:
		return map[string]any{"Fn::" + name: value}
	}
}
