package edit

import (
	"errors"
	"testing"

	"github.com/ensureslr/ensure-slr/internal/template"
	"github.com/ensureslr/ensure-slr/internal/testbed/expect"
)

// tree returns the value that some YAML describes.
func tree(t *testing.T, text string) *template.Node {
	t.Helper()
	n, err := template.Parse([]byte(text))
	expect.NoError(t, err)
	return n
}

func newConditions(t *testing.T) []template.Edit {
	return []template.Edit{
		{Path: []string{"Conditions", "C"}, Value: tree(t, `!Equals [!Ref AWS::AccountId, "012"]`)},
		{Path: []string{"Conditions", "D"}, Value: tree(t, `!Not [!Condition C]`)},
	}
}

const (
	conditionsInYAML = "  C: !Equals [!Ref AWS::AccountId, \"012\"]\n  D: !Not [!Condition C]\n"
	conditionsInJSON = `"C": {"Fn::Equals": [{"Ref": "AWS::AccountId"}, "012"]}, "D": {"Fn::Not": [{"Condition": "C"}]}`
	resourcesInJSON  = `"Resources": {"A": {"Type": "T"}}`
)

func TestAddsConditions(t *testing.T) {
	testCases(t, map[string]string{
		"no section":            "# Licence\n«Conditions:\n" + conditionsInYAML + "»" + a,
		"after another section": "Description: |\n  # text\n\n«Conditions:\n" + conditionsInYAML + "\n»# About\n" + a,
		"a section":             "Conditions:\n«" + conditionsInYAML + "»  B: !Equals [a, b]\n" + a,
		"nothing":               "Conditions:\n«" + conditionsInYAML + "»" + a,
		"nothing at the end":    a + "Conditions: # none\n«" + conditionsInYAML + "»",
		"null":                  "Conditions:‹ null› # none\n«" + conditionsInYAML + "»" + a,
		"empty":                 "Conditions: {«C: !Equals [!Ref AWS::AccountId, \"012\"], D: !Not [!Condition C]»}\n" + a,
		"JSON with no section":  `{«"Conditions": {` + conditionsInJSON + `}, »` + resourcesInJSON + `}`,
		"JSON with a section":   `{"Conditions": {«` + conditionsInJSON + `, »"B": {"Condition": "C"}}, ` + resourcesInJSON + `}`,
		"JSON's null":           `{"Conditions": ‹null›«{` + conditionsInJSON + `}», ` + resourcesInJSON + `}`,
		"empty JSON":            `{"Conditions": {«` + conditionsInJSON + `»}, ` + resourcesInJSON + `}`,
	}, newConditions(t)...)
}

func TestAddsAResourceWithAConditionAndMetadata(t *testing.T) {
	resource := tree(t, `{Type: T, Condition: C, Metadata: {m: {by: x}}, Properties: {Suffix: !Sub "${Env}-a"}}`)
	testCases(t, map[string]string{
		"YAML": "Resources:\n«  R:\n    Type: T\n    Condition: C\n    Metadata:\n      m:\n        by: x\n" +
			"    Properties:\n      Suffix: !Sub \"${Env}-a\"\n»  A:\n    Type: T\n",
		"JSON": `{"Resources": {«"R": {"Type": "T", "Condition": "C", "Metadata": {"m": {"by": "x"}}, ` +
			`"Properties": {"Suffix": {"Fn::Sub": "${Env}-a"}}}, »"A": {"Type": "T"}}}`,
	}, template.Edit{Path: []string{"Resources", "R"}, Value: resource})
}

func TestAddsAListBesideOneThatGrows(t *testing.T) {
	add := func(property, item string) template.Edit {
		return template.Edit{Path: []string{"Resources", "A", "Properties", property}, Items: []*template.Node{template.Text(item)}}
	}
	testCases(t, map[string]string{
		"block lists":   a + "    Properties:\n      Names:\n      - a\n«      - b\n      Optional:\n      - c\n      - d\n»\n  B: {Type: T}\n",
		"a flow list":   a + "    Properties:\n      Names: [a«, b»]\n«      Optional: [c, d]\n»",
		"no Properties": a + "«    Properties:\n      Optional: [c, d]\n      Names: [b]\n»",
		"JSON":          `{"Resources": {"A": {"Type": "T", "Properties": {"Names": «[»"a"«, "b"], "Optional": ["c", "d"]»}}}}`,
	}, add("Optional", "c"), add("Names", "b"), add("Optional", "d"))
}

func TestSpliceNamesAPathThatIsNotInTheText(t *testing.T) {
	for text, path := range map[string][]string{
		`{"Resources": {"Fn::ForEach::L": []}}`:                                  {"Resources", "A"},
		`{"Resources": {"A": {"Properties": {"Fn::If": ["C", {}, {}]}}}}`:        {"Resources", "A", "Properties"},
		`{"Conditions": [1], "Resources": {"A": {"Properties": {"Names": []}}}}`: {"Conditions"},
	} {
		_, err := Splice([]byte(text), tree(t, text), append(newConditions(t), extends))
		missing, ok := errors.AsType[*MissingError](err)
		if !ok {
			t.Fatalf("%s: the error is %v", text, err)
		}
		expect.Same(t, text, missing.Path, path...)
	}
}

func TestInstructionsForConditions(t *testing.T) {
	expect.Same(t, "YAML", Instructions([]byte(a), newConditions(t)),
		`Add to Conditions: C: !Equals [!Ref AWS::AccountId, "012"]`, "Add to Conditions: D: !Not [!Condition C]")
	expect.Same(t, "JSON", Instructions([]byte("{"+resourcesInJSON+"}"), newConditions(t)[1:]),
		`Add to Conditions: "D": {"Fn::Not": [{"Condition": "C"}]}`)
}
