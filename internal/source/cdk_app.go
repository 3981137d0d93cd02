package source

import (
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"

	"github.com/ensureslr/ensure-slr/internal/stack"
)

const cdkSettings = "cdk.json"

var errNotSynthesized = errors.New(`this CDK app has not been synthesized: run "cdk synth" in its folder, or leave it out with --exclude`)

// outputOf returns the folder in which "cdk synth" leaves an app's assembly.
func outputOf(app string) string {
	settings := struct{ Output string }{Output: "cdk.out"}
	text, _ := readSmall(app)
	_ = json.Unmarshal(text, &settings) // CDK reports a broken cdk.json.
	if filepath.IsAbs(settings.Output) {
		return settings.Output
	}
	return filepath.Join(filepath.Dir(app), settings.Output)
}

// addAssemblies adds those assemblies of a folder's apps that a walk does not
// reach, because they are hidden or lie elsewhere.
func (l *loader) addAssemblies(found *folder) {
	for _, app := range found.apps {
		manifest := filepath.Join(outputOf(app), manifestName)
		if regular(manifest) && l.find(manifest) == nil {
			l.walk(found, filepath.Dir(manifest))
		}
	}
}

// unsynthesized returns the folder's apps that have no assembly, either where their
// settings say or, as after "cdk synth --output", anywhere under them.
func (f *folder) unsynthesized() []string {
	return slices.DeleteFunc(slices.Clone(f.apps), func(app string) bool {
		return regular(filepath.Join(outputOf(app), manifestName)) || slices.ContainsFunc(f.files, func(other *file) bool {
			st := other.template()
			return st != nil && st.Dialect == stack.Assembly && within(filepath.Dir(app), other.name)
		})
	})
}
