package install_test

import (
	"testing"

	"github.com/ensureslr/ensure-slr/internal/install"
	"github.com/ensureslr/ensure-slr/internal/testbed"
	"github.com/ensureslr/ensure-slr/internal/testbed/expect"
	"github.com/ensureslr/ensure-slr/internal/testbed/fakeorg"
)

func TestNoAccountGetsASecondStackSet(t *testing.T) {
	const emptyChild = "ou-ab12-emptychild"
	for name, tc := range map[string]struct{ first, second string }{
		"the same OU":       {testbed.OU, testbed.OU},
		"an OU above":       {testbed.OU, fakeorg.Root},
		"an empty OU below": {otherOU, emptyChild},
		"an empty OU above": {emptyChild, otherOU},
	} {
		inOrganization(t, name, 2, func(t *testing.T, o *organization) {
			o.AddOU(emptyChild, otherOU)
			_, err := o.try(t.Context(), "v1", install.Request{Stack: "slr", OUs: []string{tc.first}, Parameters: parameters{"AllowedServices": ecs}})
			expect.NoError(t, err)

			o.config.Region = ireland
			_, err = o.plan(t.Context(), install.Request{OUs: []string{tc.second}})
			expect.Error(t, err, "the stack set slr in us-east-1", "--stack-name slr")
		})
	}
	inOrganization(t, "but OUs that share no account can each have one", 2, func(t *testing.T, o *organization) {
		o.AddAccount(member(2), otherOU)
		o.install(t, "v1", install.Request{Stack: "slr", Parameters: parameters{"AllowedServices": ecs}}, 2, 0)
		o.install(t, "v1", install.Request{OUs: []string{otherOU}}, 1, 0)
		expect.Equal(t, "providers under any name", len(o.status(t, install.Request{})), 3)
		expect.Equal(t, "providers under one name", len(o.status(t, install.Request{Stack: "slr"})), 2)

		_, err := o.plan(t.Context(), install.Request{Regions: []string{ireland}})
		expect.Error(t, err, "--stack-name slr")
	})
}
