package install

import (
	"embed"
	"io/fs"
	"slices"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/ensureslr/ensure-slr/internal/install/diff"
	"github.com/ensureslr/ensure-slr/internal/provider"
)

// template is one of our templates.
type template struct {
	body       string
	document   diff.Document
	parameters map[string]parameter
}

type parameter struct {
	Type                  string   `yaml:"Type"`
	Default               string   `yaml:"Default"`
	AllowedValues         []string `yaml:"AllowedValues"`
	AllowedPattern        string   `yaml:"AllowedPattern"`
	ConstraintDescription string   `yaml:"ConstraintDescription"`
}

func (p parameter) isList() bool { return p.Type == "CommaDelimitedList" }

// Today's templates are read on first use, so that other commands start at once.
var (
	installedTemplate = lazyTemplate(provider.InstalledTemplate)
	stackSetTemplate  = lazyTemplate(provider.StackSetTemplate)
	samTemplate       = lazyTemplate(provider.SAMTemplate)
)

// providerTemplates returns every template of the provider, of today and of each release.
var providerTemplates = sync.OnceValue(func() []template {
	today := []template{installedTemplate(), stackSetTemplate(), samTemplate()}
	return slices.Concat(today, released("installed.yaml"), released("stackset.yaml"), released("template.yaml"))
})

// bucketTemplates returns every template of a bucket for one account, with today's first.
func bucketTemplates() []template {
	return append([]template{readTemplate(provider.BucketTemplate)}, released("bucket.yaml")...)
}

// organizationBucketTemplates is bucketTemplates for a stack set.
func organizationBucketTemplates() []template {
	return append([]template{readTemplate(provider.OrganizationBucketTemplate)}, released("organization-bucket.yaml")...)
}

// releases holds the templates of each release, unchanged. Against them, an
// upgrade tells a user's edit from a change of ours.
//
//go:embed released/*/*.yaml
var releases embed.FS

// released returns the template of that name from each release.
func released(name string) []template {
	var templates []template
	for _, path := range must(fs.Glob(releases, "released/*/"+name)) {
		templates = append(templates, readTemplate(string(must(releases.ReadFile(path)))))
	}
	return templates
}

func lazyTemplate(body string) func() template {
	return sync.OnceValue(func() template { return readTemplate(body) })
}

func readTemplate(body string) template {
	var sections struct {
		Parameters map[string]parameter `yaml:"Parameters"`
	}
	if err := yaml.Unmarshal([]byte(body), &sections); err != nil {
		panic(err)
	}
	return template{body: body, document: must(diff.Read(body)), parameters: sections.Parameters}
}

// must is for reading what is compiled into the program.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
