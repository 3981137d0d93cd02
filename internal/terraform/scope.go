package terraform

import (
	"regexp"
	"strings"
)

// moduleStep matches a module in an address, with its index.
var moduleStep = regexp.MustCompile(`module\.([^.\["]+)(?:\[\d+\]|\["(?:[^"\\]|\\.)*"\])?\.`)

// scope is an instance of a module.
type scope struct {
	prefix string // of the addresses in it
	parent *scope // nil for the root module
	module *module
	// arguments are the expressions that give the module's variables their values.
	arguments object
}

// child returns the scope of a module that this one calls.
func (s *scope) child(prefix string, c call) *scope {
	return &scope{prefix: prefix, parent: s, module: c.Module, arguments: c.Expressions}
}

// constant returns the value of an expression that is a constant. For one that
// refers to a single variable, it returns that variable's value: a plan does not
// show what else the expression holds. For any other, it returns nil.
func (s *scope) constant(expression any) any {
	source := asObject(expression)
	references := asList(source["references"])
	if len(references) != 1 {
		return source["constant_value"]
	}
	name, isVariable := strings.CutPrefix(asText(references[0]), "var.")
	switch {
	case !isVariable:
		return nil
	case s.arguments[name] == nil:
		return s.module.Variables[name].Default
	case s.parent == nil:
		return asObject(s.arguments[name])["constant_value"]
	}
	return s.parent.constant(s.arguments[name])
}

// configuration finds the source of the instances in a plan.
type configuration struct {
	root   *scope
	scopes map[string]*scope // by prefix
	blocks map[*module]map[string]*block
}

func newConfiguration(p *plan) *configuration {
	arguments := object{}
	for name, variable := range p.Variables {
		arguments[name] = object{"constant_value": variable.Value}
	}
	return &configuration{
		root:   &scope{module: &p.Configuration.Root, arguments: arguments},
		scopes: map[string]*scope{},
		blocks: map[*module]map[string]*block{},
	}
}

// scope returns the scope of a module's instance. It is empty if the module has
// been removed from the source.
func (c *configuration) scope(moduleAddress string) *scope {
	path := moduleAddress + "."
	if known := c.scopes[path]; known != nil {
		return known
	}
	current := c.root
	for _, match := range moduleStep.FindAllStringSubmatchIndex(path, -1) {
		prefix := path[:match[1]]
		call := current.module.Calls[path[match[2]:match[3]]]
		if call.Module == nil {
			c.scopes[path] = &scope{prefix: path, module: &module{}}
			return c.scopes[path]
		}
		if c.scopes[prefix] == nil {
			c.scopes[prefix] = current.child(prefix, call)
		}
		current = c.scopes[prefix]
	}
	return current
}

// block returns a block of a module. It is empty if the block has been removed
// from the source.
func (c *configuration) block(m *module, address string) *block {
	if len(m.Resources) == 0 {
		return &block{}
	}
	if c.blocks[m] == nil {
		c.blocks[m] = map[string]*block{}
		for _, b := range m.Resources {
			if b.Expressions == nil { // The block has no arguments.
				b.Expressions = object{}
			}
			c.blocks[m][b.Address] = &b
		}
	}
	if b := c.blocks[m][address]; b != nil {
		return b
	}
	return &block{}
}
