// Package macro is the EnsureServiceLinkedRoles transform. It applies the plan
// to a template and changes nothing else. It makes no AWS call.
package macro

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log/slog"
	"runtime/debug"
	"slices"

	"github.com/ensureslr/ensure-slr/internal/edit"
	"github.com/ensureslr/ensure-slr/internal/need"
	"github.com/ensureslr/ensure-slr/internal/plan"
	"github.com/ensureslr/ensure-slr/internal/stack"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// Request is a macro's event. All of it but the ID may be secret, so no more is
// ever logged.
type Request struct {
	ID         string          `json:"requestId"`
	Fragment   json.RawMessage `json:"fragment"`
	Options    *template.Node  `json:"params"`
	Parameters *template.Node  `json:"templateParameterValues"`
}

// Decode returns the request that an event holds, or false if it is no macro's.
func Decode(event []byte) (req Request, ok bool) {
	if !bytes.Contains(event, []byte(`"fragment"`)) {
		return req, false
	}
	_ = json.Unmarshal(event, &req) // A field of the wrong type does not stop the others.
	return req, req.Fragment != nil
}

// Answer returns the response to a request. A failure is a response too, since
// CloudFormation shows nothing of a function's own error.
func Answer(log *slog.Logger, req Request) []byte {
	return answer(log.With("requestId", req.ID), req, transform)
}

func answer(log *slog.Logger, req Request, work func(*slog.Logger, Request) ([]byte, error)) (response []byte) {
	defer func() {
		if p := recover(); p != nil {
			log.Error("panic", "stack", string(debug.Stack()))
			response = failure(req, fmt.Errorf("internal error, please report it: %v", p))
		}
	}()
	fragment, err := work(log, req)
	if err != nil {
		log.Error("the macro refused its options")
		return failure(req, err)
	}
	// Package json would rewrite the fragment's spaces and escapes.
	return slices.Concat([]byte(`{"requestId":`), quote(req.ID), []byte(`,"status":"success","fragment":`), fragment, []byte("}"))
}

func failure(req Request, err error) []byte {
	return fmt.Appendf(nil, `{"requestId":%s,"status":"failure","fragment":%s,"errorMessage":%s}`, quote(req.ID), req.Fragment, quote(err.Error()))
}

func quote(text string) []byte {
	quoted, _ := json.Marshal(text) // Strings always encode.
	return quoted
}

// transform returns the fragment with the plan applied. Only a bad option is an
// error: a template's faults are for CloudFormation to report.
func transform(log *slog.Logger, req Request) ([]byte, error) {
	options, err := need.ParseOptions(req.Options)
	if err != nil {
		return nil, err
	}
	t, written := template.Salvage(req.Fragment)
	if t == nil {
		log.Warn("the fragment has no Resources section, and was passed through")
		return req.Fragment, nil
	}

	st := &stack.Stack{Template: t, Options: options, Parameters: map[string][]string{}}
	for _, parameter := range req.Parameters.Entries() {
		for _, value := range parameter.Value.Elements() {
			st.Parameters[parameter.Key] = append(st.Parameters[parameter.Key], value.Text)
		}
	}
	p := plan.Make(plan.Macro, st)[0]
	fragment, err := edit.Splice(req.Fragment, written, p.Edits())
	if err != nil {
		log.Warn("resources in an Fn::ForEach do not wait for their roles: list the macro after AWS::LanguageExtensions")
	}
	log.Info("transformed", "declared", len(p.Declare), "waits", len(p.Waits), "blocked", len(p.Blocked))
	return fragment, nil
}
