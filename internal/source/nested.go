package source

import (
	"errors"
	"path/filepath"
	"strings"

	"github.com/ensureslr/ensure-slr/internal/stack"
	"github.com/ensureslr/ensure-slr/internal/template"
)

const (
	typeStack       = "AWS::CloudFormation::Stack"
	typeStackSet    = "AWS::CloudFormation::StackSet"
	typeApplication = "AWS::Serverless::Application"
)

// locations gives, by resource type, the property that locates its template.
var locations = map[string]string{
	typeStack:       "TemplateURL",
	typeStackSet:    "TemplateURL",
	typeApplication: "Location",
}

// reference is a resource that deploys another template.
type reference struct {
	parent   *file
	resource *template.Resource
	isLocal  bool
	child    *file // nil if there is no such file
}

// addChildren notes a file's references, and adds the local files that they name.
func (l *loader) addChildren(f *file) {
	parent := f.template()
	if parent == nil {
		return
	}
	for _, r := range parent.Template.Resources {
		if locations[r.Type] == "" {
			continue
		}
		name := localTemplate(r)
		if name == "" {
			l.references = append(l.references, reference{parent: f, resource: r})
			continue
		}
		if !filepath.IsAbs(name) {
			name = filepath.Join(filepath.Dir(f.name), name)
		}
		if l.exclude.match(f.root, name) {
			continue
		}
		ref := reference{parent: f, resource: r, isLocal: true}
		if regular(name) && name != stdin {
			ref.child = l.add(name, f.root)
		}
		l.references = append(l.references, ref)
	}
}

// localTemplate returns the path of a resource's template, if it has one. As for
// "aws cloudformation package", only plain text that is no URL is a path.
func localTemplate(r *template.Resource) string {
	if asset := r.Metadata.Get("aws:asset:path").String(); asset != "" {
		return asset
	}
	location := r.Properties.Get(locations[r.Type]).String()
	if strings.Contains(location, "://") || strings.Contains(location, "{{") || !template.Known(location) {
		return ""
	}
	return strings.ReplaceAll(location, `\`, "/")
}

func (l *loader) linkChildren() {
	tails := indexTails(l.files)
	nested := map[*file]bool{}
	var stackSets []reference
	for _, ref := range l.references {
		if !ref.isLocal {
			ref.child = tails.find(ref)
		}
		parent := ref.parent.template()
		switch {
		case parent == nil || !ref.isLocal && ref.child == nil:
		case ref.resource.Type == typeStackSet:
			stackSets = append(stackSets, ref)
		default:
			if parent.Nested == nil {
				parent.Nested = map[string]*stack.Stack{}
			}
			parent.Nested[ref.resource.ID] = ref.child.template()
			nested[ref.child] = true
		}
	}

	for _, ref := range stackSets {
		child := ref.child.template()
		if child == nil {
			noteUnchecked(ref.parent.template(), ref.resource, errors.New("its TemplateURL names no file that can be read as a template"))
			continue
		}
		alsoDeployedHere := ref.child.named || nested[ref.child] || ref.child == ref.parent
		if !alsoDeployedHere {
			child.StackSet = ref.resource.ID
		}
	}
}
