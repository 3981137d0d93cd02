package fakecfn

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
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
	Mappings   map[string]map[string]map[string]any
	Conditions map[string]any
	Resources  map[string]definition
	Outputs    map[string]struct {
		Condition string
		Value     any
		Export    struct{ Name any }
	}

	cloud     *Cloud
	source    string
	processed string            // as JSON, if it has transforms
	given     map[string]string // every parameter's value, as the API shows it
	values    map[string]any    // parameters and pseudo parameters
	sorted    []string          // logical IDs, each after its dependencies
	imports   []string
	deployed  map[string]*Resource
	errs      []error
}

type definition struct {
	Type, Condition, DeletionPolicy string
	DependsOn, Metadata             any
	Properties                      map[string]any
}

func (s *Stack) load(source []byte, parameters map[string]string) (*template, error) {
	if s.Resources == nil {
		id := s.cloud.arn("cloudformation", "stack/"+s.name+"/"+s.cloud.uuid())
		s.cloud.mu.Lock()
		s.id = id
		s.cloud.mu.Unlock()
	}
	document, err := parse(source)
	if err != nil {
		return nil, err
	}
	t := &template{cloud: s.cloud, source: string(source), given: map[string]string{}, deployed: map[string]*Resource{}, values: map[string]any{
		"AWS::AccountId": s.cloud.IAM.ID,
		"AWS::Partition": s.cloud.IAM.Partition,
		"AWS::Region":    s.cloud.Region,
		"AWS::StackId":   s.id,
		"AWS::StackName": s.name,
		"AWS::URLSuffix": "amazonaws.com",
		"AWS::NoValue":   nil,
	}}
	if err := t.read(document); err != nil {
		return nil, err
	}
	for name := range parameters {
		if _, ok := t.Parameters[name]; !ok {
			t.fail("parameter %s does not exist in the template", name)
		}
	}
	t.bind(parameters)
	if err := t.transform(document); err != nil {
		return nil, err
	}
	t.checkRules()
	t.sorted, err = t.order()
	return t, errors.Join(append(t.errs, err)...)
}

// read takes the template's sections from a document.
func (t *template) read(document map[string]any) error {
	t.Conditions, t.Resources, t.Outputs = nil, nil, nil
	return json.Unmarshal(marshal(stringify(document)), t)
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
		t.given[name], t.values[name] = value, value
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
	r := &Resource{Type: d.Type, Properties: object(t.eval(d.Properties)), logicalID: id, retain: d.DeletionPolicy == "Retain"}
	return r, errors.Join(t.errs...)
}

func (t *template) outputs() (outputs, exports map[string]string, err error) {
	outputs, exports = map[string]string{}, map[string]string{}
	for name, output := range t.Outputs {
		if !t.holds(output.Condition) {
			continue
		}
		outputs[name] = text(t.eval(output.Value))
		if output.Export.Name != nil {
			exports[text(t.eval(output.Export.Name))] = outputs[name]
		}
	}
	return outputs, exports, errors.Join(t.errs...)
}

func (t *template) fail(format string, args ...any) {
	t.errs = append(t.errs, fmt.Errorf(format, args...))
}
