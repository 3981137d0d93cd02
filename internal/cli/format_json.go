package cli

import (
	"io"

	"github.com/ensureslr/ensure-slr/internal/need"
	"github.com/ensureslr/ensure-slr/internal/source"
	"github.com/ensureslr/ensure-slr/internal/stack"
)

type jsonReport struct {
	Templates  []jsonTemplate  `json:"templates"`
	Errors     []source.Broken `json:"errors,omitempty"`
	PassedOver []source.Passed `json:"passedOver,omitempty"`
}

type jsonTemplate struct {
	File     string        `json:"file"`
	StackSet string        `json:"stackSet,omitempty"`
	Needs    []jsonNeed    `json:"needs"`
	Findings []jsonFinding `json:"findings"`
	Notes    []stack.Note  `json:"notes,omitempty"`
}

type jsonFinding struct {
	Rule     string `json:"rule"`
	Resource string `json:"resource"`
	Line     int    `json:"line"`
	Message  string `json:"message"`
}

type jsonNeed struct {
	Service   string     `json:"service"`
	Suffix    string     `json:"suffix,omitempty"`
	Level     need.Level `json:"level"`
	Reason    string     `json:"reason"`
	Resources []string   `json:"resources"`
	Declared  bool       `json:"declared"`
}

func writeJSON(w io.Writer, c checked) error {
	out := jsonReport{Templates: []jsonTemplate{}, Errors: c.Broken, PassedOver: c.Passed}
	for i, report := range c.reports {
		t := jsonTemplate{
			File:     c.Stacks[i].Name,
			StackSet: c.Stacks[i].StackSet,
			Needs:    []jsonNeed{},
			Findings: []jsonFinding{},
			Notes:    report.Notes,
		}
		for _, f := range report.Findings {
			t.Findings = append(t.Findings, jsonFinding{f.Rule, f.Resource, f.Line, f.Message()})
		}
		for _, found := range report.Needs {
			n := jsonNeed{Service: found.Service, Suffix: found.Suffix, Level: found.Level, Reason: found.Reason(), Resources: []string{}, Declared: found.Declared()}
			for _, use := range found.Uses {
				n.Resources = append(n.Resources, use.Resource.ID)
			}
			t.Needs = append(t.Needs, n)
		}
		out.Templates = append(out.Templates, t)
	}
	return printJSON(w, out)
}
