package test

import (
	"testing"

	"github.com/ensureslr/ensure-slr/internal/testbed"
)

type parameters = map[string]string

func withProvider(t *testing.T, bed *testbed.Bed, path string, given parameters) string {
	t.Helper()
	return bed.WithProvider(t, path, given)
}

func deployTwice(t *testing.T, bed *testbed.Bed, source []byte) []string {
	t.Helper()
	return bed.DeployTwice(t, source)
}
