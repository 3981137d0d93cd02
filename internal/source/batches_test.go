package source_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/ensureslr/ensure-slr/internal/source"
	"github.com/ensureslr/ensure-slr/internal/stack"
	"github.com/ensureslr/ensure-slr/internal/testbed/expect"
)

// large makes a template of two more resources, which is a batch by itself.
func large(text string) string {
	return text + "  A: {Type: AWS::SNS::Topic}\n  B: {Type: AWS::SNS::Topic}\n#" + strings.Repeat("-", 1000)
}

// describeBatches lists each batch's stacks with their numbers of resources. Those
// that are ReadOnly are in brackets.
func describeBatches(t *testing.T, limit int) string {
	t.Helper()
	var batches []string
	err := source.Load([]string{"."}, nil, source.Options{Limit: limit}).EachBatch(func(stacks []*stack.Stack) {
		var parts []string
		for _, st := range stacks {
			format := "%s:%d"
			if st.ReadOnly {
				format = "(%s:%d)"
			}
			parts = append(parts, fmt.Sprintf(format, st.Name, len(st.Template.Resources)))
		}
		batches = append(batches, strings.Join(parts, " "))
	})
	expect.NoError(t, err)
	return strings.Join(batches, " | ")
}

func TestABatchHasWholeGroupsAndWhatMayAffectThem(t *testing.T) {
	alone := large("Resources:\n")
	manifest := func(environment string) string {
		return `{"artifacts": {"A": {"environment": "` + environment + `", "properties": {"templateFile": "a"}}, "C": {"properties": {"templateFile": "c"}}}}`
	}
	for name, c := range map[string]struct {
		files files
		limit int
		want  string
	}{
		"no limit":        {files{"a": alone, "b": alone}, 0, "a:2 b:2"},
		"under the limit": {files{"a": alone, "b": alone, "c": alone}, 2000, "a:2 b:2 | c:2"},
		"a nested stack":  {files{"a": alone, "b": alone, "c": large(nesting("a"))}, 1, "a:2 c:3 | b:2"},
		"a child in S3":   {files{"a": alone, "b": alone, "c": large(nesting("https://bucket/a"))}, 1, "a:2 c:3 | b:2"},
		"an assembly":     {files{"a": alone, "b": alone, "c": alone, "manifest.json": manifest("")}, 1, "a:2 c:2 | b:2"},
		"a known account": {
			files{"a": alone, "b": alone, "c": alone, "d": alone, "manifest.json": manifest("aws://111111111111/eu-west-1")},
			1, "a:2 b:2 c:2 | (a:2) (c:2) d:2",
		},
		"a native role": {
			files{"a": large("Resources:\n  N: {Type: AWS::IAM::ServiceLinkedRole}\n"), "b": alone},
			1, "a:3 | (a:1) b:2",
		},
	} {
		t.Run(name, func(t *testing.T) {
			inFolder(t, c.files)
			expect.Equal(t, "batches", describeBatches(t, c.limit), c.want)
		})
	}
}

func TestAFileThatChangesBeforeItsBatchIsAnError(t *testing.T) {
	inFolder(t, files{"a": large("Resources:\n"), "b": large("Resources:\n")})
	in := source.Load([]string{"."}, nil, source.Options{Limit: 1})
	for _, name := range []string{"a", "b"} {
		expect.NoError(t, os.WriteFile(name, []byte(nesting("c")), 0o644))
	}
	err := in.EachBatch(func([]*stack.Stack) {})
	expect.Contains(t, fmt.Sprint(err), "changed while slr was reading")
}
