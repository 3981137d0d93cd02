package template

import (
	"slices"
	"strings"
)

// SAM and modules turn one resource into several, whose logical IDs a template
// may use although they are not written in it.

// IsModule reports whether r is a module, whose resources cannot be seen.
func (r *Resource) IsModule() bool { return strings.HasSuffix(r.Type, "::MODULE") }

func (r *Resource) isServerless() bool { return strings.HasPrefix(r.Type, samPrefix) }

// generators are a template's SAM resources and modules.
type generators []*Resource

func (t *Template) generators() generators {
	var all generators
	for _, r := range t.Resources {
		if r.IsModule() || r.isServerless() {
			all = append(all, r)
		}
	}
	return all
}

// of returns those that may generate a logical ID. Most such IDs start with
// their generator's. Any other, such as ServerlessRestApi, may come from all.
func (g generators) of(id string) []*Resource {
	found := slices.DeleteFunc(slices.Clone(g), func(r *Resource) bool { return !strings.HasPrefix(id, r.ID) })
	if len(found) == 0 {
		return g
	}
	return found
}

// addGeneratedWaits adds to a graph what its resources may wait for once SAM and
// the modules have been expanded.
func (t *Template) addGeneratedWaits(g *Graph) {
	all := t.generators()
	if len(all) == 0 {
		return
	}
	for _, r := range t.Resources {
		for _, name := range t.UnknownNames(r) {
			if t.Spend(len(all)) {
				g.prerequisites[r.index] = append(g.prerequisites[r.index], all.of(name)...)
			}
		}
		// An event names its API, but it is the API that then refers to the function.
		if r.isServerless() {
			for _, api := range t.References(r.Properties.Get("Events")) {
				if api.isServerless() {
					g.prerequisites[api.index] = append(g.prerequisites[api.index], r)
				}
			}
		}
	}
}

// ResourceCount returns how many resources the deployed template may have. What SAM
// generates is an estimate, which errs on the high side.
func (t *Template) ResourceCount() int {
	const implicitAPIs = 5 // A REST API has a deployment and a stage, and an HTTP API a stage.
	count := len(t.Resources) + len(t.Hidden)
	hasEvents := false
	for _, r := range t.Resources {
		if r.isServerless() {
			count += generatedBy(r)
			hasEvents = hasEvents || r.Properties.Get("Events") != nil
		}
	}
	if hasEvents {
		count += implicitAPIs
	}
	return count
}

// generatedFor gives how many resources SAM adds for a property.
var generatedFor = map[string]int{"AutoPublishAlias": 2, "DeploymentPreference": 3, "Domain": 3, "FunctionUrlConfig": 3, "EventInvokeConfig": 3, "Auth": 3}

func generatedBy(r *Resource) int {
	count := 0
	switch strings.TrimPrefix(r.Type, samPrefix) {
	case "Function", "StateMachine":
		if r.Properties.Get("Role") == nil {
			count = 1
		}
	case "Api", "HttpApi":
		count = 2
	}
	for _, f := range r.Properties.Entries() {
		count += generatedFor[f.Key]
	}
	for _, event := range r.Properties.Get("Events").Entries() {
		count++ // a permission, or an event source mapping
		if !isOneOf(event.Value.Get("Type").String(), "Api", "HttpApi", "S3", "SQS", "DynamoDB", "Kinesis") {
			count++ // a rule, a subscription or a schedule
		}
	}
	return count
}
