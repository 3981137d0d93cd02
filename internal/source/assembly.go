package source

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"

	"github.com/ensureslr/ensure-slr/internal/stack"
)

const manifestName = "manifest.json"

var environmentAccount = regexp.MustCompile(`^aws://(\d{12})/`)

// manifest is what we use of the manifest.json in a CDK cloud assembly. A stage
// has an assembly of its own, in a folder within the app's.
type manifest struct {
	Artifacts map[string]struct {
		Environment  string
		Dependencies []string
		Properties   struct{ TemplateFile string }
	}
}

// linkAssemblies adds what CDK says of its templates: their accounts, their order
// and which are deployed together. It returns the manifests that it cannot read,
// if they are beside one of the first n files.
func (l *loader) linkAssemblies(n int) (passed []Passed) {
	isAssembly := map[string]bool{}
	for i, f := range l.files {
		st := f.template()
		dir := filepath.Dir(f.name)
		if st == nil || f.name == stdin {
			continue
		}
		if _, seen := isAssembly[dir]; !seen {
			name := filepath.Join(dir, manifestName)
			text, err := readSmall(name)
			if i < n && err != nil && !errors.Is(err, fs.ErrNotExist) {
				passed = append(passed, Passed{name, fmt.Sprintf("If this is CDK's manifest, the order of the stacks is not known, since %v.", err)})
			}
			var m manifest
			isAssembly[dir] = json.Unmarshal(text, &m) == nil && l.linkManifest(dir, m)
		}
		if isAssembly[dir] {
			st.Dialect = stack.Assembly
		}
	}
	return passed
}

// linkManifest reports whether the manifest names any template.
func (l *loader) linkManifest(dir string, m manifest) bool {
	stacks := map[string]*stack.Stack{}
	for id, artifact := range m.Artifacts {
		if name := artifact.Properties.TemplateFile; name != "" {
			stacks[id] = l.find(filepath.Join(dir, name)).template()
		}
	}
	for id, st := range stacks {
		if st == nil {
			continue
		}
		deployTogether(st, realPath(dir))
		if account := environmentAccount.FindStringSubmatch(m.Artifacts[id].Environment); account != nil {
			st.Account = account[1]
		}
		for _, dependency := range m.Artifacts[id].Dependencies {
			if earlier := stacks[dependency]; earlier != nil {
				st.After = append(st.After, earlier)
			}
		}
	}
	return len(stacks) > 0
}

// deployTogether puts a stack and all that is nested in it into a deployment.
func deployTogether(st *stack.Stack, deployment string) {
	if st != nil && st.Deployment == "" {
		st.Deployment = deployment
		for _, child := range st.Nested {
			deployTogether(child, deployment)
		}
	}
}
