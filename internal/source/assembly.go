package source

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"

	"github.com/ensureslr/ensure-slr/internal/check"
)

var environmentAccount = regexp.MustCompile(`^aws://(\d{12})/`)

// manifest is what we use of the manifest.json in a CDK cloud assembly.
type manifest struct {
	Artifacts map[string]struct {
		Environment  string
		Dependencies []string
		Properties   struct{ TemplateFile string }
	}
}

// linkAssemblies adds what CDK says of its templates: their accounts, their
// order and their nesting.
func (l *loader) linkAssemblies() {
	linked := map[string]bool{}
	for _, stack := range l.stacks {
		dir := filepath.Dir(absolute(stack.Name))
		stack.Nested = map[string]*check.Stack{}
		for _, r := range stack.Template.Resources {
			if asset := r.Metadata.Get("aws:asset:path").String(); asset != "" {
				stack.Nested[r.ID] = l.byPath[filepath.Join(dir, asset)]
			}
		}
		if !linked[dir] {
			linked[dir] = true
			l.linkManifest(dir)
		}
	}
}

func (l *loader) linkManifest(dir string) {
	var m manifest
	if data, err := os.ReadFile(filepath.Join(dir, "manifest.json")); err != nil || json.Unmarshal(data, &m) != nil {
		return // It is not a cloud assembly.
	}
	stackOf := func(id string) *check.Stack {
		return l.byPath[filepath.Join(dir, m.Artifacts[id].Properties.TemplateFile)]
	}
	for id, artifact := range m.Artifacts {
		stack := stackOf(id)
		if stack == nil {
			continue
		}
		if account := environmentAccount.FindStringSubmatch(artifact.Environment); account != nil {
			stack.Account = account[1]
		}
		for _, dependency := range artifact.Dependencies {
			stack.After = append(stack.After, stackOf(dependency))
		}
	}
}
