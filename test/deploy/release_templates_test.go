package deploy

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/ensureslr/ensure-slr/internal/testbed"
	"github.com/ensureslr/ensure-slr/internal/testbed/expect"
)

// Format version 2 wrote fixed.yaml and transformed.json from source.yaml.
const release2 = "test/testdata/release2/templates/"

func rolesWithIDs(bed *testbed.Virtual) []string {
	var all []string
	for _, name := range bed.IAM.Names() {
		r, _ := bed.IAM.Role(name)
		all = append(all, r.Name+" "+r.ID)
	}
	return all
}

func TestAStackOfTheReleasedMacroUpdatesInPlace(t *testing.T) {
	virtual(t, "to today's macro", func(t *testing.T, bed *testbed.Virtual) {
		bed.WithProvider(t, "internal/install/released/2/template.yaml", nil)
		app, prod := bed.Stack("app"), parameters{"Env": "prod"}
		expect.NoError(t, app.Deploy(testbed.File(t, release2+"transformed.json"), prod))
		before, roles := app.Resources, rolesWithIDs(bed)
		expect.Equal(t, "roles", len(roles), 5)

		bed.WithProvider(t, "template.yaml", nil)
		expect.NoError(t, app.Deploy(append([]byte(line), testbed.File(t, release2+"source.yaml")...), prod))
		expect.Same(t, "roles", rolesWithIDs(bed), roles...)
		expect.Equal(t, "failed deletes", len(app.Abandoned), 0)

		// Only the resources for each value of Env give way, to one for the parameter.
		var gone []string
		for _, id := range slices.Sorted(maps.Keys(before)) {
			if app.Resources[id] == nil {
				gone = append(gone, before[id].PhysicalID)
				continue
			}
			expect.Equal(t, id, app.Resources[id].PhysicalID, before[id].PhysicalID)
			expect.Lacks(t, fmt.Sprint(app.History(id)[1:]), "CREATE", "DELETE")
		}
		expect.Same(t, "resources that are gone", gone, scalingRole+"_dev", scalingRole+"_prod")

		// This is the logical ID that today's macro gives a suffix from a parameter.
		expect.Equal(t, "the parameter's role", app.Resources["ServiceLinkedRoleAutoscalingEnvE1653C48"].PhysicalID, scalingRole+"_prod")
	})
}

func TestATemplateThatTheReleaseFixedNeedsNoChange(t *testing.T) {
	source := testbed.File(t, release2+"fixed.yaml")
	dir := folderOf(t, files{"app.yaml": string(source)})
	slr(t, 0, "check", dir)
	slr(t, 0, "fix", dir)
	expect.Equal(t, "the file", readFolder(t, dir)["app.yaml"], string(source))

	virtual(t, "it deploys", func(t *testing.T, bed *testbed.Virtual) {
		bed.Needs = needs
		bed.WithProvider(t, "template.yaml", nil)
		expect.Same(t, "roles", bed.DeployTwice(t, source), scalingRole+"_Web-1", scalingRole+"_dev", scalingRole+"_prod", ecsRole)
	})
}
