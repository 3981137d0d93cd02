package check

import (
	"cmp"
	"fmt"

	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/stack"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// Finding is a mistake. Its Problem and Remedy are whole sentences.
type Finding struct {
	Rule     string
	Resource string // empty if it is about the whole template
	Line     int
	Problem  string
	Remedy   string
	// Role is the role that is missing, for the two rules about needs.
	Role role.Spec
}

// Message returns the problem and its remedy.
func (f Finding) Message() string { return f.Problem + " " + f.Remedy }

// advice is one remedy in the words of each dialect. An empty one falls back on
// the nearest dialect, and in the end on the template's.
type advice struct {
	template, cdk, goCDK, terraform string
}

func (a advice) in(d stack.Dialect) string {
	switch d {
	case stack.Assembly:
		return cmp.Or(a.cdk, a.template)
	case stack.GoCDK:
		return cmp.Or(a.goCDK, a.cdk, a.template)
	case stack.Terraform:
		return cmp.Or(a.terraform, a.template)
	default:
		return a.template
	}
}

// finding returns a finding at a line of r, or at r itself if the line is 0.
func (s *subject) finding(r *template.Resource, line int, remedy advice, format string, args ...any) Finding {
	return Finding{Resource: r.ID, Line: cmp.Or(line, r.Line), Problem: fmt.Sprintf(format, args...), Remedy: remedy.in(s.Dialect)}
}
