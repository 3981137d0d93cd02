package deploy

import (
	"testing"

	"github.com/ensureslr/ensure-slr/internal/testbed"
	"github.com/ensureslr/ensure-slr/internal/testbed/expect"
)

// The templates are the ones that the guide shows.
func TestMigrationFromTheNativeResource(t *testing.T) {
	steps := testbed.CodeBlocks(t, "docs/migration.md", "yaml")
	native, retained, swapped := []byte(steps[0]), []byte(steps[1]), []byte(steps[2])

	virtual(t, "retain, deploy, swap", func(t *testing.T, bed *testbed.Virtual) {
		bed.WithProvider(t, "template.yaml", nil)
		stack := bed.Stack("app")
		expect.NoError(t, stack.Deploy(native, nil))
		expect.Error(t, bed.Stack("second").Deploy(native, nil), "has been taken")
		before, _ := bed.IAM.Role(ecsRole)
		expect.Equal(t, "Ref before", stack.Outputs["RoleName"], ecsRole)

		expect.NoError(t, stack.Deploy(retained, nil))
		expect.NoError(t, stack.Deploy(swapped, nil))
		after, _ := bed.IAM.Role(ecsRole)
		expect.Equal(t, "the role's ID", after.ID, before.ID)
		expect.Equal(t, "Ref after", stack.Outputs["RoleName"], ecsRole)
		expect.NoError(t, bed.Stack("second").Deploy(swapped, nil))
	})
	virtual(t, "a swap alone loses the role", func(t *testing.T, bed *testbed.Virtual) {
		bed.WithProvider(t, "template.yaml", nil)
		expect.NoError(t, bed.Stack("app").Deploy(native, nil))
		expect.NoError(t, bed.Stack("app").Deploy(swapped, nil))
		expect.Same(t, "roles", bed.IAM.Names())
	})
}
