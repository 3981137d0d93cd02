package template

import (
	"cmp"
	"strings"
)

// Resource is an entry of a template's Resources.
type Resource struct {
	ID, Type   string
	Line       int
	Properties *Node
	Metadata   *Node
	Condition  string
	When       Assumptions // that its Condition holds
	// Deployed is true if the resource is known to exist already, so that it needs
	// no new role.
	Deployed bool
	// SourceType is the resource's type in the language that it was translated
	// from, if any. Its author does not know CloudFormation's names.
	SourceType string

	index     int // in Template.Resources
	dependsOn *Node
}

// Label names the resource as its author would: by its construct path, if CDK
// made it.
func (r *Resource) Label() string {
	return cmp.Or(r.Metadata.Get("aws:cdk:path").String(), r.ID)
}

// Compare orders two resources of a template as they were written.
func (r *Resource) Compare(other *Resource) int { return cmp.Compare(r.index, other.index) }

// IsCustom reports whether r is a custom resource.
func (r *Resource) IsCustom() bool {
	return r.Type == "AWS::CloudFormation::CustomResource" || strings.HasPrefix(r.Type, "Custom::")
}

// IsNested reports whether r is a nested stack.
func (r *Resource) IsNested() bool {
	return r.Type == "AWS::CloudFormation::Stack" || r.Type == "AWS::Serverless::Application"
}

// Items returns all that may be at a path of r's properties when r exists. It
// looks into lists, as [Template.Find] does.
func (t *Template) Items(r *Resource, path ...string) []Choice {
	return t.FindGiven(r.When, r.Properties, path...)
}

// Value is [Template.Items] for a property that takes one value.
func (t *Template) Value(r *Resource, path ...string) []Choice {
	found := t.Items(r, path...)
	if len(found) > MaxChoices {
		return []Choice{{Node: &Node{Kind: Opaque, Line: found[0].Line}, When: r.When}}
	}
	return found
}
