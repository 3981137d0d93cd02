package need

import (
	"slices"
	"strings"

	"github.com/ensureslr/ensure-slr/internal/contract"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// ARN is a value that is a role's ARN, or a reference to a resource that gives one.
// Most parameters in it are still placeholders: see [template.Template.Expand].
type ARN struct {
	Resource *template.Resource
	Position Position
	template.Choice
}

// IsReadByAWS is false if the resource may only hand the ARN on, as a custom
// resource or a nested stack does.
func (a ARN) IsReadByAWS() bool {
	kind := a.Resource.Type
	return strings.HasPrefix(kind, "AWS::") && !strings.HasPrefix(kind, "AWS::CloudFormation::") && !a.Resource.IsNested()
}

// Position is what a resource does with an ARN.
type Position int

// The positions.
const (
	elsewhere      Position = iota // its purpose is not known
	InRoleProperty                 // a role to use, such as RoleArn
	InPrincipal                    // a policy's Principal
	InPattern                      // a statement's Resource or Condition: the role need not exist
)

const maxARNLength = 2048

// unrelatedKeys hold text for other programs. Kubernetes's aws-auth is among
// them, and wants ARNs without their paths.
var unrelatedKeys = []string{"Environment", "EnvironmentVariables", "Tags", "mapRoles", "rolearn", "KubernetesApiAccess"}

// findARNs returns the ARNs in the order of their resources.
func findARNs(t *template.Template) []ARN {
	w := arnWalker{template: asWritten(t)}
	for _, r := range t.Resources {
		w.resource = r
		w.walk(r.Properties, "", elsewhere, template.Choice{When: r.When})
	}
	return w.found
}

type arnWalker struct {
	template *template.Template
	resource *template.Resource
	found    []ARN
}

func (w *arnWalker) walk(n *template.Node, key string, at Position, above template.Choice) {
	// Text can be costly to build, and matters only where it may be an ARN or a policy.
	mayBePolicy := strings.Contains(key, "Polic")
	if at == elsewhere && !mayBePolicy && n.IsText() {
		return
	}
	for _, c := range w.template.ResolveBelow(above, n) {
		for _, item := range c.Items {
			w.walk(item, key, at, c)
		}
		for _, f := range c.Fields {
			if position, ok := w.enter(c.Node, f.Key, at); ok {
				w.walk(f.Value, f.Key, position, c)
			}
		}
		switch {
		case mayBePolicy && strings.HasPrefix(strings.TrimSpace(c.Text), "{"):
			w.walk(c.Embedded(), key, at, c)
		case at != elsewhere && looksLikeRoleARN(c.Text):
			w.found = append(w.found, ARN{w.resource, at, c})
		}
	}
}

func looksLikeRoleARN(text string) bool {
	return len(text) <= maxARNLength && (strings.Contains(text, ":role") || strings.HasSuffix(text, contract.AttrArnWithoutPath+"}"))
}

// enter returns the position of a mapping's field, or false to pass over it.
func (w *arnWalker) enter(mapping *template.Node, key string, at Position) (Position, bool) {
	switch {
	case at == InPrincipal || at == InPattern:
		return at, true
	case slices.Contains(unrelatedKeys, key):
		return at, false
	case key == "Principal" || key == "NotPrincipal":
		return InPrincipal, true
	case key == "Condition":
		return InPattern, true
	case (key == "Resource" || key == "NotResource") && mapping.Get("Effect") != nil:
		// IAM authorises GetRole without the path when the role is missing.
		return InPattern, !Statement{w.template, template.Choice{Node: mapping}}.Covers("iam:GetRole")
	case strings.Contains(key, "Role") || strings.Contains(key, "Principal"):
		return InRoleProperty, true
	}
	return elsewhere, true
}
