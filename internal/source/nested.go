package source

import (
	"path/filepath"
	"strings"

	"github.com/ensureslr/ensure-slr/internal/stack"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// locations gives, by resource type, the property that locates a nested stack.
var locations = map[string]string{
	"AWS::CloudFormation::Stack":   "TemplateURL",
	"AWS::Serverless::Application": "Location",
}

// nest is a resource whose template is a local file.
type nest struct {
	parent *stack.Stack
	id     string
	child  *file // nil if there is no such file
}

func (l *loader) addChildren(f *file) {
	parent := f.template()
	if parent == nil {
		return
	}
	for _, r := range parent.Template.Resources {
		name := localTemplate(r)
		if name == "" {
			continue
		}
		if !filepath.IsAbs(name) {
			name = filepath.Join(filepath.Dir(f.name), name)
		}
		if l.exclude.cover(name) {
			continue
		}
		n := nest{parent: parent, id: r.ID}
		if regular(name) && name != stdin {
			n.child = l.add(name)
		}
		l.nests = append(l.nests, n)
	}
}

// localTemplate returns the path of a nested stack's template, if it has one. As
// for "aws cloudformation package", only plain text that is no URL is a path.
func localTemplate(r *template.Resource) string {
	property, nested := locations[r.Type]
	if !nested {
		return ""
	}
	if asset := r.Metadata.Get("aws:asset:path").String(); asset != "" {
		return asset
	}
	location := r.Properties.Get(property).String()
	if strings.Contains(location, "://") || strings.Contains(location, "{{") || !template.Known(location) {
		return ""
	}
	return strings.ReplaceAll(location, `\`, "/")
}

func (l *loader) linkChildren() {
	for _, n := range l.nests {
		if n.parent.Nested == nil {
			n.parent.Nested = map[string]*stack.Stack{}
		}
		n.parent.Nested[n.id] = n.child.template()
	}
}
