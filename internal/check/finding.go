package check

import (
	"cmp"
	"fmt"

	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// Dialect is what a stack's author writes, and so must change.
type Dialect int

// The dialects.
const (
	CloudFormation Dialect = iota // or SAM
	Assembly                      // a CDK app in any language, seen through cdk.out
	GoCDK                         // a CDK app in Go, seen at synth
	Terraform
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

// Note is something that could not be known.
type Note struct {
	Resource string `json:"resource"`
	Line     int    `json:"line"`
	Message  string `json:"message"`
	// Doubt is true if a role may be needed that is not among the needs.
	Doubt bool `json:"-"`
}

// advice is one remedy in the words of each dialect. An empty one falls back on
// the nearest dialect, and in the end on the template's.
type advice struct {
	template, cdk, goCDK, terraform string
}

func (a advice) in(d Dialect) string {
	switch d {
	case Assembly:
		return cmp.Or(a.cdk, a.template)
	case GoCDK:
		return cmp.Or(a.goCDK, a.cdk, a.template)
	case Terraform:
		return cmp.Or(a.terraform, a.template)
	default:
		return a.template
	}
}

// finding returns a finding at a line of r, or at r itself if the line is 0.
func (s *subject) finding(r *template.Resource, line int, remedy advice, format string, args ...any) Finding {
	return Finding{Resource: r.ID, Line: cmp.Or(line, r.Line), Problem: fmt.Sprintf(format, args...), Remedy: remedy.in(s.Dialect)}
}
