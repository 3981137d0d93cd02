package test

import (
	"testing"

	"github.com/ensureslr/ensure-slr/internal/testbed"
)

// The templates are the ones that the guide shows.
func TestMigrationFromTheNativeResource(t *testing.T) {
	steps := codeBlocks(t, "docs/migration.md", "yaml")
	native, retained, swapped := []byte(steps[0]), []byte(steps[1]), []byte(steps[2])

	virtual(t, "retain, deploy, swap", func(t *testing.T, bed *testbed.Virtual) {
		withProvider(t, bed.Bed, "template.yaml", nil)
		stack := bed.Stack("app")
		must(t, stack.Deploy(native, nil))
		refused(t, bed.Stack("second").Deploy(native, nil), "has been taken")
		before, _ := bed.IAM.Role(ecsRole)
		equal(t, "Ref before", stack.Outputs["RoleName"], ecsRole)

		must(t, stack.Deploy(retained, nil))
		must(t, stack.Deploy(swapped, nil))
		after, _ := bed.IAM.Role(ecsRole)
		equal(t, "the role's ID", after.ID, before.ID)
		equal(t, "Ref after", stack.Outputs["RoleName"], ecsRole)
		must(t, bed.Stack("second").Deploy(swapped, nil))
	})
	virtual(t, "a swap alone loses the role", func(t *testing.T, bed *testbed.Virtual) {
		withProvider(t, bed.Bed, "template.yaml", nil)
		must(t, bed.Stack("app").Deploy(native, nil))
		must(t, bed.Stack("app").Deploy(swapped, nil))
		same(t, "roles", bed.IAM.Names())
	})
}
