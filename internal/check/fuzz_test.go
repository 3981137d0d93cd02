package check

import (
	"runtime"
	"strings"
	"testing"

	"github.com/ensureslr/ensure-slr/internal/stack"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// FuzzCheck checks that every finding points somewhere, and that the work stays
// in proportion to the template. Bytes allocated stand for work, since they do
// not depend on the machine.
func FuzzCheck(f *testing.F) {
	for resource := range needCases {
		kind, properties, _ := strings.Cut(resource, " ")
		f.Add(preamble + "  R:\n    Type: AWS::" + kind + "\n    Properties: " + properties)
	}
	nest := func(before, after string, depth int) string {
		return strings.Repeat(before, depth) + "a" + strings.Repeat(after, depth)
	}
	for _, value := range []string{
		nest("!Select [!FindInMap [M, !Ref Open, i], [", "]]", 30),
		nest("!Select [!FindInMap [M, !Ref Open, i], [{RoleArn: ", "}]]", 30),
		nest("!Join ['', [!If [C, a, b], !Ref Env, ", "]]", 30),
		"[&a [x, x, x, x, x, x, x, x], &b [*a, *a, *a, *a, *a, *a], &c [*b, *b, *b, *b, *b, *b], [*c, *c, *c, *c, *c, *c]]",
	} {
		f.Add("Mappings: {M: {a: {i: 0}, b: {i: 0}, c: {i: 0}}}" + preamble +
			"  R: {Type: AWS::IAM::Role, Properties: {RoleName: &v " + value + ", Path: *v, Policies: *v}}")
	}

	f.Fuzz(func(t *testing.T, source string) {
		parsed, err := template.Read(strings.NewReader(source))
		if err != nil {
			return
		}
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		report := checkAll(&stack.Stack{Template: parsed})[0]
		runtime.ReadMemStats(&after)

		if got, limit := after.TotalAlloc-before.TotalAlloc, uint64(400<<20+4000*len(source)); got > limit {
			t.Errorf("checking %d bytes allocated %d, want at most %d", len(source), got, limit)
		}
		for _, finding := range report.Findings {
			if finding.Resource != "" && parsed.Resource(finding.Resource) == nil || finding.Line < 1 {
				t.Errorf("%+v points nowhere", finding)
			}
		}
	})
}
