package explain

import (
	"testing"

	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/table"
	"github.com/ensureslr/ensure-slr/internal/testbed/expect"
)

func TestErrorTableIsWellFormed(t *testing.T) {
	for field := range table.Rows(errorData) {
		if len(field) != 4 {
			t.Fatalf("%q does not have four columns", field)
		}
	}
	for _, s := range symptoms() {
		for _, service := range s.services {
			if _, named := role.Lookup(service); !named {
				t.Errorf("%q: the catalogue has no role for %s", s.text, service)
			}
		}
	}
}

func TestErrorWithout(t *testing.T) {
	for service, want := range map[string]string{
		"ecs.amazonaws.com":    "Unable to assume the service linked role",
		"es.amazonaws.com":     "Before you can proceed, you must enable a service-linked role",
		"config.amazonaws.com": "The role does not exist in the account",
		"batch.amazonaws.com":  "",
	} {
		expect.Equal(t, service, ErrorWithout(service), want)
	}
}
