package install

import (
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/ensureslr/ensure-slr/internal/provider"
)

// The parameters that say where the code is. An install chooses that itself.
const (
	codeBucket       = "CodeBucket"
	codeKey          = "CodeKey"
	codeBucketPrefix = "CodeBucketPrefix" // stackset.yaml's
)

func locatesCode(key string) bool {
	return key == codeBucket || key == codeKey || key == codeBucketPrefix
}

// template is what an install reads of a template.
type template struct {
	body        string
	Description string               `yaml:"Description"`
	Parameters  map[string]parameter `yaml:"Parameters"`
	Resources   map[string]struct{}  `yaml:"Resources"`
	Outputs     map[string]struct{}  `yaml:"Outputs"`
}

type parameter struct {
	Type                  string   `yaml:"Type"`
	Default               string   `yaml:"Default"`
	AllowedValues         []string `yaml:"AllowedValues"`
	AllowedPattern        string   `yaml:"AllowedPattern"`
	ConstraintDescription string   `yaml:"ConstraintDescription"`
}

func readTemplate(body string) (template, error) {
	t := template{body: body}
	err := yaml.Unmarshal([]byte(body), &t)
	return t, err
}

var (
	providerTemplate = builtIn(provider.InstalledTemplate)
	bucketTemplate   = builtIn(provider.BucketTemplate)
)

// builtIn reads one of our templates on first use, so that other commands start at once.
func builtIn(body string) func() template {
	return sync.OnceValue(func() template {
		t, err := readTemplate(body)
		if err != nil {
			panic(err)
		}
		return t
	})
}
