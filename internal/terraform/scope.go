package terraform

import (
	"regexp"
	"strings"
)

// moduleStep matches a module in an address, with its index.
var moduleStep = regexp.MustCompile(`module\.([^.\["]+)(?:\[\d+\]|\["(?:[^"\\]|\\.)*"\])?\.`)

// scope is an instance of a module.
type scope struct {
	prefix    string // of the addresses in it
	parent    *scope
	module    *module
	arguments object // the expressions of its module block
}

// scopes finds the source of an instance.
type scopes struct {
	root     *scope
	byPrefix map[string]*scope
	blocks   map[*module]map[string]*block
}

func newScopes(root *module) *scopes {
	return &scopes{&scope{module: root}, map[string]*scope{}, map[*module]map[string]*block{}}
}

// find returns a resource's scope and block. The block is empty if the plan lacks it.
func (s *scopes) find(moduleAddress, localAddress string) (*scope, *block) {
	at, path := s.root, moduleAddress+"."
	for _, m := range moduleStep.FindAllStringSubmatchIndex(path, -1) {
		call, prefix := at.module.Calls[path[m[2]:m[3]]], path[:m[1]]
		if call == nil {
			return at, &block{}
		}
		if s.byPrefix[prefix] == nil {
			s.byPrefix[prefix] = &scope{prefix, at, &call.Module, call.Expressions}
		}
		at = s.byPrefix[prefix]
	}

	if s.blocks[at.module] == nil {
		s.blocks[at.module] = map[string]*block{}
		for i, b := range at.module.Resources {
			s.blocks[at.module][b.Address] = &at.module.Resources[i]
		}
	}
	if b := s.blocks[at.module][localAddress]; b != nil {
		return at, b
	}
	return at, &block{}
}

// origin is why the value of an expression may be unknown. The zero value means
// that nothing in it is.
type origin struct {
	// resource is set if the expression rests on an attribute of that one alone.
	resource  *change
	attribute string // empty if the plan does not say
	// obscure is set if it rests on several, or on what a plan leaves out, such as
	// a local value.
	obscure bool
}

// tracer follows the references of one expression.
type tracer struct {
	origin
	changes map[string]*change
	index   string // of the instance that has the expression
	steps   int
}

func (t *tracer) trace(at *scope, expression any) {
	const maxSteps = 64
	source, _ := expression.(object)
	references, _ := source["references"].([]any)
	whole := ""
	for _, reference := range references {
		if t.steps++; t.steps > maxSteps {
			t.obscure = true
			return
		}
		// A plan lists each reference, and then its shorter forms.
		name, _ := reference.(string)
		if strings.HasPrefix(whole, name+".") || strings.HasPrefix(whole, name+"[") {
			continue
		}
		whole = name

		variable, isVariable := strings.CutPrefix(name, "var.")
		switch {
		case name == "each.key" || name == "count.index" || isVariable && at.parent == nil:
		case isVariable:
			t.trace(at.parent, at.arguments[variable[:strings.IndexAny(variable+".", ".[")]])
		default:
			t.reach(at.prefix + name)
		}
	}
}

// reach notes a reference to a resource. One whose index is worked out has none
// in a plan, and is taken to have the same as the instance that refers to it.
func (t *tracer) reach(name string) {
	dot := max(strings.LastIndex(name, "."), 0)
	found := origin{resource: t.changes[name[:dot]], attribute: strings.TrimPrefix(name[dot:], ".")}
	if found.resource == nil {
		found = origin{resource: t.changes[name+t.index]}
	}
	if found.resource == nil || t.resource != nil && t.resource != found.resource {
		t.obscure = true
	} else {
		t.resource, t.attribute = found.resource, found.attribute
	}
}
