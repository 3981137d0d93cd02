package diff

import (
	"fmt"
	"reflect"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Document is a template as JSON's values, in which every scalar is a string.
type Document map[string]any

// Read reads a template in YAML or JSON. Two ways to write the same template give
// the same Document, also after "sam package" or SAM's transform.
func Read(body string) (Document, error) {
	var root yaml.Node
	if err := yaml.Unmarshal([]byte(body), &root); err != nil {
		return nil, err
	}
	toLongForm(&root)
	var document map[string]any
	if err := root.Decode(&document); err != nil {
		return nil, err
	}
	joinAttributes(document)
	dropIncidentals(document)
	return document, nil
}

// toLongForm turns a tag such as !Ref into a function, and every scalar into a string.
func toLongForm(n *yaml.Node) {
	for _, child := range n.Content {
		toLongForm(child)
	}
	name, tagged := strings.CutPrefix(n.Tag, "!")
	n.Tag = ""
	if n.Kind == yaml.ScalarNode {
		n.Tag = "!!str"
	}
	if !tagged || strings.HasPrefix(name, "!") {
		return
	}
	if name != "Ref" && name != "Condition" {
		name = "Fn::" + name
	}
	argument := *n
	*n = yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{{Kind: yaml.ScalarNode, Value: name}, &argument}}
}

// joinAttributes writes each Fn::GetAtt as one string.
func joinAttributes(value any) {
	for _, item := range list(value) {
		joinAttributes(item)
	}
	fields := object(value)
	for key, field := range fields {
		joinAttributes(field)
		if parts := list(field); key == "Fn::GetAtt" && len(parts) == 2 {
			fields[key] = fmt.Sprintf("%v.%v", parts[0], parts[1])
		}
	}
}

// dropIncidentals removes what deployment tools rewrite, and what has no effect on a deployed stack.
func dropIncidentals(document map[string]any) {
	delete(document, "Description")
	delete(document, "Metadata")
	if document["Transform"] == "AWS::Serverless-2016-10-31" {
		delete(document, "Transform")
	}
	// An upgrade keeps a parameter's value, so its default no longer counts.
	for _, parameter := range object(document["Parameters"]) {
		delete(object(parameter), "Default")
	}
	for _, value := range object(document["Resources"]) {
		resource := object(value)
		delete(resource, "Metadata")
		if resource["Type"] == "AWS::Serverless::Function" {
			resource["Type"] = "AWS::Lambda::Function"
		}
		properties := object(resource["Properties"])
		delete(properties, "Code")
		delete(properties, "CodeUri")
		if reflect.DeepEqual(properties["Tags"], tagsOfSAM) {
			delete(properties, "Tags")
		}
	}
}

var tagsOfSAM = []any{map[string]any{"Key": "lambda:createdBy", "Value": "SAM"}}

func object(value any) map[string]any {
	fields, _ := value.(map[string]any)
	return fields
}

func list(value any) []any {
	items, _ := value.([]any)
	return items
}
