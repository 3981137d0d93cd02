package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/ensureslr/ensure-slr/internal/testbed/expect"
)

func TestTheTemplatesAreUpToDate(t *testing.T) {
	for path, f := range files {
		want, err := f.render()
		expect.NoError(t, err)
		got, err := os.ReadFile(filepath.Join("../../..", path))
		expect.NoError(t, err)
		if !bytes.Equal(got, want) {
			t.Errorf(`%s is out of date: make your change in provider.yaml.tmpl, then run "make generate"`, path)
		}
	}
}
