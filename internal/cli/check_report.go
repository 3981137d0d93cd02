package cli

import (
	"strings"

	"github.com/ensureslr/ensure-slr/internal/check"
	"github.com/ensureslr/ensure-slr/internal/need"
	"github.com/ensureslr/ensure-slr/internal/stack"
)

// report is what "slr check" says of one stack, in the form of its JSON. It outlives
// the template, so it copies any text that may be a part of the template's.
type report struct {
	File     string       `json:"file"`
	StackSet string       `json:"stackSet,omitempty"`
	Needs    []neededRole `json:"needs"`
	Findings []remark     `json:"findings"`
	Notes    []remark     `json:"notes,omitempty"`

	doubt bool // more roles may be needed
}

// remark is a finding or, without a rule, a note.
type remark struct {
	Rule     string `json:"rule,omitempty"`
	Resource string `json:"resource"`
	Line     int    `json:"line"`
	Message  string `json:"message"`

	text string // the message, after the resource that it is about
}

type neededRole struct {
	Service   string     `json:"service"`
	Suffix    string     `json:"suffix,omitempty"`
	Level     need.Level `json:"level"`
	Reason    string     `json:"reason"`
	Resources []string   `json:"resources"`
	Declared  bool       `json:"declared"`

	uses []string // why each of the Resources needs it
}

func newReport(st *stack.Stack, found check.Report) report {
	r := report{File: st.Name, StackSet: st.StackSet, Needs: []neededRole{}, Findings: []remark{}}
	for _, n := range found.Needs {
		r.Needs = append(r.Needs, newNeededRole(n))
	}
	for _, f := range found.Findings {
		r.Findings = append(r.Findings, newRemark(st, remark{Rule: f.Rule, Resource: f.Resource, Line: f.Line, Message: f.Message()}))
	}
	for _, n := range found.Notes {
		r.Notes = append(r.Notes, newRemark(st, remark{Resource: n.Resource, Line: n.Line, Message: n.Message}))
		r.doubt = r.doubt || n.Doubt
	}
	return r
}

func newRemark(st *stack.Stack, r remark) remark {
	r.Resource = strings.Clone(r.Resource)
	r.text = about(st, r.Resource, r.Message)
	r.Message = r.text[len(r.text)-len(r.Message):] // One copy serves for both.
	return r
}

func newNeededRole(n need.Need) neededRole {
	needed := neededRole{
		Service:   strings.Clone(n.Service),
		Suffix:    strings.Clone(n.Suffix),
		Level:     n.Level,
		Reason:    n.Reason(),
		Resources: []string{},
		Declared:  n.Declared(),
	}
	for _, use := range n.Uses {
		needed.Resources = append(needed.Resources, strings.Clone(use.Resource.ID))
		needed.uses = append(needed.uses, use.Resource.Label()+": "+use.Why)
	}
	return needed
}
