// Package wire is the network between the function and the fakes: how it
// fails, and a version of it that runs on virtual time.
package wire

import (
	"net/http"
	"net/http/httptest"
	"strconv"
)

// Fault is one way for a request to go wrong.
type Fault string

// The faults. A request is carried out only under None, LateError, LoseReply and CutReply.
const (
	None        Fault = ""
	Throttle    Fault = "throttle"
	ServerError Fault = "500"
	LateError   Fault = "500 after the work"
	BadGateway  Fault = "502"
	Hang        Fault = "hang"
	Drop        Fault = "drop"
	LoseReply   Fault = "lose reply"
	CutReply    Fault = "cut reply"
)

// Apply runs serve under the fault. The request's body must have been read.
func (f Fault) Apply(w http.ResponseWriter, r *http.Request, serve func(http.ResponseWriter)) {
	switch f {
	case None:
		serve(w)
	case Throttle:
		http.Error(w, "Slow Down", http.StatusServiceUnavailable)
	case ServerError:
		http.Error(w, "Internal Error", http.StatusInternalServerError)
	case LateError:
		serve(httptest.NewRecorder())
		http.Error(w, "Internal Error", http.StatusInternalServerError)
	case BadGateway:
		http.Error(w, "<html><body>Bad Gateway", http.StatusBadGateway)
	case Hang:
		<-r.Context().Done()
	case Drop:
		panic(http.ErrAbortHandler)
	case LoseReply:
		serve(httptest.NewRecorder())
		panic(http.ErrAbortHandler)
	case CutReply:
		reply := httptest.NewRecorder()
		serve(reply)
		w.Header().Set("Content-Length", strconv.Itoa(reply.Body.Len()))
		w.WriteHeader(reply.Code)
		_, _ = w.Write(reply.Body.Bytes()[:reply.Body.Len()/2])
		_ = http.NewResponseController(w).Flush()
		panic(http.ErrAbortHandler)
	}
}
