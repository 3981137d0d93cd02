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

// template is what an install reads of one of our templates.
type template struct {
	body       string
	Parameters map[string]parameter `yaml:"Parameters"`
	Resources  map[string]struct{}  `yaml:"Resources"`
}

type parameter struct {
	Type                  string   `yaml:"Type"`
	Default               string   `yaml:"Default"`
	AllowedValues         []string `yaml:"AllowedValues"`
	AllowedPattern        string   `yaml:"AllowedPattern"`
	ConstraintDescription string   `yaml:"ConstraintDescription"`
}

func readTemplate(body string) template {
	t := template{body: body}
	if err := yaml.Unmarshal([]byte(body), &t); err != nil {
		panic(err) // The templates are part of the program.
	}
	return t
}

var providerTemplate = sync.OnceValue(func() template { return readTemplate(provider.InstalledTemplate) })
