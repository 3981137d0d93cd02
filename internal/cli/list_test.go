package cli_test

import (
	"strings"
	"testing"

	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/testbed/expect"
)

func TestListCommand(t *testing.T) {
	expect.Contains(t, strings.Join(squeeze(slr(t, 0, "list", "ForECS").out), "\n"), ecs+" "+ecsRole+" refused recorded")
	type listing struct {
		Roles []struct{ Service, Name string }
	}
	expect.Equal(t, "rows", len(decode[listing](t, slr(t, 0, "list", "--json").out).Roles), len(role.Catalogue()))
	expect.Equal(t, "no match", strings.Join(squeeze(slr(t, 0, "list", "--json", "zzz").out), ""), `{"roles": []}`)
}
