package terraform

import (
	"encoding/json"
	"slices"
)

// plan is what we use of Terraform's JSON. Values stay raw until they are
// needed, since most resources have no twin.
type plan struct {
	FormatVersion string    `json:"format_version"`
	Errored       bool      `json:"errored"`
	PlannedValues *struct{} `json:"planned_values"`
	Variables     map[string]struct{ Value any }
	Changes       []change   `json:"resource_changes"`
	Deferred      []struct{} `json:"deferred_changes"`
	PriorState    struct {
		Values struct {
			Root stateModule `json:"root_module"`
		}
	} `json:"prior_state"`
	Configuration struct {
		Providers map[string]provider `json:"provider_config"`
		Root      module              `json:"root_module"`
	}
}

// dataSource is the mode of a data block.
const dataSource = "data"

// change is what the plan does to one instance of a resource or data source.
type change struct {
	Address, Mode, Type, Name string
	Module                    string `json:"module_address"`
	Change                    struct {
		Actions       []string
		Before, After json.RawMessage
		Unknown       json.RawMessage `json:"after_unknown"`
	}
}

func (c *change) does(action string) bool { return slices.Contains(c.Change.Actions, action) }

// stays reports whether the resource is there once the plan is applied.
func (c *change) stays() bool {
	return c.does("create") || !c.does("delete") && !c.does("forget")
}

// blockAddress is the address of the change's block, inside its module.
func (c *change) blockAddress() string {
	if c.Mode == dataSource {
		return "data." + c.Type + "." + c.Name
	}
	return c.Type + "." + c.Name
}

// stateModule is a module's instance as it was before the plan.
type stateModule struct {
	Address   string
	Resources []stateResource
	Children  []stateModule `json:"child_modules"`
}

// stateResource is a resource that exists, or a data source that has been read.
type stateResource struct {
	Type, Name string
	Values     struct {
		Account any `json:"account_id"`
		Name    any
	}
}

// each visits the resources of one type, in this module and those below it.
func (m *stateModule) each(resourceType string, visit func(moduleAddress string, r stateResource)) {
	for _, r := range m.Resources {
		if r.Type == resourceType {
			visit(m.Address, r)
		}
	}
	for _, child := range m.Children {
		child.each(resourceType, visit)
	}
}

// provider is a provider block.
type provider struct {
	Name        string
	Module      string `json:"module_address"`
	Expressions object
}

// module is a module's source, which its instances share.
type module struct {
	Resources []block
	Calls     map[string]call `json:"module_calls"`
	Variables map[string]struct{ Default any }
}

// call is a module block.
type call struct {
	Expressions object
	Module      *module
}

// block is a resource's source. Its address has no module and no index.
type block struct {
	Address, Mode, Type string
	Provider            string `json:"provider_config_key"`
	Expressions         object
}

// object is a JSON object, whose form only the provider's schema gives.
type object = map[string]any

// decode returns nil for null.
func decode(raw json.RawMessage) object {
	var o object
	_ = json.Unmarshal(raw, &o) // It is valid JSON, and what is no object has no arguments.
	return o
}

// asObject, asList and asText return the zero value for JSON of another kind.

func asObject(value any) object {
	o, _ := value.(object)
	return o
}

func asList(value any) []any {
	items, _ := value.([]any)
	return items
}

func asText(value any) string {
	text, _ := value.(string)
	return text
}

// item returns an item of a JSON list, or nil.
func item(list any, i int) any {
	if items := asList(list); i < len(items) {
		return items[i]
	}
	return nil
}
