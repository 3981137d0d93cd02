package terraform

import (
	"regexp"
	"strings"
)

var (
	// blockReference matches the resource or data block at the start of a reference.
	blockReference = regexp.MustCompile(`^(?:data\.)?\w+_\w+\.[\w-]+`)
	// variableReference matches a reference to a variable, or to a part of one.
	variableReference = regexp.MustCompile(`^var\.([\w-]+)`)
)

// origin is where an expression may get a value that is known only after apply.
// The zero value means that all of the expression is known.
type origin struct {
	// resource is set if the expression refers to an attribute of that one.
	resource  *change
	attribute string // empty if the plan does not say
	// unclear is set if it refers to several resources, or to something that a plan
	// leaves out, such as a local value.
	unclear bool
}

// only returns the one resource that the value can come from, or nil.
func (o origin) only() *change {
	if o.unclear {
		return nil
	}
	return o.resource
}

// tracer follows the references of one expression, through the variables of modules.
type tracer struct {
	origin
	instance *instance // that has the expression
	steps    int
}

func (in *instance) originOf(expression any) origin {
	t := tracer{instance: in}
	t.trace(in.scope, expression)
	return t.origin
}

func (t *tracer) trace(at *scope, expression any) {
	const maxSteps = 64
	previous := ""
	for _, reference := range asList(asObject(expression)["references"]) {
		t.steps++
		if t.steps > maxSteps {
			t.unclear = true
			return
		}
		// A plan lists each reference, and then its shorter forms.
		name := asText(reference)
		if strings.HasPrefix(previous, name+".") || strings.HasPrefix(previous, name+"[") {
			continue
		}
		previous = name

		switch variable := variableReference.FindStringSubmatch(name); {
		case variable != nil && at.parent != nil:
			t.trace(at.parent, at.arguments[variable[1]])
		case variable == nil && !t.isKnown(at, name):
			t.addResource(at.prefix + name)
		}
	}
}

// isKnown reports whether a reference surely has its value when planning. A block
// that the plan does not list is a data source that has been read, or has a count
// of 0.
func (t *tracer) isKnown(at *scope, name string) bool {
	if block := blockReference.FindString(name); block != "" {
		return !t.instance.planned[at.prefix+block]
	}
	return name == "each.key" || name == "count.index"
}

// addResource notes a reference to a resource. A plan leaves out an index that is
// worked out, so that is taken to be the same as the referring instance's.
func (t *tracer) addResource(name string) {
	changes := t.instance.changes
	found := origin{resource: changes[name+t.instance.index]}
	if dot := strings.LastIndex(name, "."); dot >= 0 && changes[name[:dot]] != nil {
		found = origin{resource: changes[name[:dot]], attribute: name[dot+1:]}
	}
	if found.resource == nil || t.resource != nil && t.resource != found.resource {
		t.unclear = true
		return
	}
	t.resource = found.resource
	t.attribute = found.attribute
}
