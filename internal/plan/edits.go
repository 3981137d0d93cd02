package plan

import (
	"cmp"
	"time"

	"github.com/ensureslr/ensure-slr/internal/contract"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// Edits returns the plan as additions to the stack's template.
func (p Plan) Edits() []template.Edit {
	var edits []template.Edit
	for _, d := range p.Declare {
		if d.Extends {
			edits = append(edits, template.Edit{Path: []string{"Resources", d.ID, "Properties", contract.PropServices}, Items: d.items()})
		} else {
			edits = append(edits, template.Edit{Path: []string{"Resources", d.ID}, Value: p.resource(d)})
		}
	}

	editOf := map[string]int{}
	for _, w := range p.Waits {
		if _, ok := editOf[w.Resource]; !ok {
			editOf[w.Resource], edits = len(edits), append(edits, template.Edit{Path: []string{"Resources", w.Resource, "DependsOn"}})
		}
		edit := &edits[editOf[w.Resource]]
		edit.Items = append(edit.Items, template.Text(w.For))
	}
	return edits
}

func (p Plan) resource(d Declaration) *template.Node {
	wait := *cmp.Or(p.propagation, new(contract.DefaultPropagation))
	properties := []template.Field{
		{Key: contract.PropServiceToken, Value: cmp.Or(p.token, template.Call("Fn::ImportValue", template.Text(contract.TokenExport)))},
		{Key: contract.PropServiceTimeout, Value: seconds(contract.ServiceTimeout(len(d.Services), wait))},
	}
	kind := contract.TypeList
	if len(d.Services) > 0 {
		properties = append(properties, template.Field{Key: contract.PropServices, Value: template.ListOf(d.items()...)})
	} else {
		kind, properties = contract.TypeSingle, append(properties,
			template.Field{Key: contract.PropService, Value: template.Text(d.Role.Service)},
			template.Field{Key: contract.PropSuffix, Value: template.Text(d.Role.Suffix)})
	}
	if p.propagation != nil {
		properties = append(properties, template.Field{Key: contract.PropPropagation, Value: seconds(wait)})
	}
	return template.MappingOf(
		template.Field{Key: "Type", Value: template.Text(kind)},
		template.Field{Key: "Properties", Value: template.MappingOf(properties...)})
}

func (d Declaration) items() []*template.Node {
	var items []*template.Node
	for _, principal := range d.Services {
		item := template.Text(principal.Service)
		if principal.Condition != "" {
			nothing := template.Call("Ref", template.Text("AWS::NoValue"))
			item = template.Call("Fn::If", template.ListOf(template.Text(principal.Condition), item, nothing))
		}
		items = append(items, item)
	}
	return items
}

func seconds(d time.Duration) *template.Node { return template.Number(int(d.Seconds())) }
