package cli

import (
	"io"

	"github.com/ensureslr/ensure-slr/internal/source"
)

type jsonReport struct {
	Templates  []report        `json:"templates"`
	Errors     []source.Broken `json:"errors,omitempty"`
	PassedOver []source.Passed `json:"passedOver,omitempty"`
}

func writeJSON(w io.Writer, c checked) error {
	return printJSON(w, jsonReport{Templates: c.reports, Errors: c.Broken, PassedOver: c.Passed})
}
