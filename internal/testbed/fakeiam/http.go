package fakeiam

import (
	"encoding/xml"
	"fmt"
	"net/http"
	"regexp"

	"github.com/ensureslr/ensure-slr/internal/testbed/wire"
)

var accessKey = regexp.MustCompile(`Credential=([^/]+)/`)

// failure is an error as IAM's query protocol gives it.
type failure struct {
	XMLName xml.Name `xml:"ErrorResponse"`
	Code    string   `xml:"Error>Code"`
	Message string   `xml:"Error>Message"`
	status  int
}

func fail(status int, code, format string, args ...any) *failure {
	return &failure{Code: code, Message: fmt.Sprintf(format, args...), status: status}
}

// result holds the members of every action's result.
type result struct {
	XMLName        xml.Name
	Role           *roleXML   `xml:",omitempty"`
	Roles          *rolesXML  `xml:",omitempty"`
	IsTruncated    *bool      `xml:",omitempty"`
	Marker         string     `xml:",omitempty"`
	DeletionTaskID string     `xml:"DeletionTaskId,omitempty"`
	Account        string     `xml:",omitempty"`
	Status         string     `xml:",omitempty"`
	Reason         *reasonXML `xml:",omitempty"`
}

// request is a call and who made it.
type request struct {
	Call
	caller string
}

// ServeHTTP answers one API call.
func (a *Account) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	key := accessKey.FindStringSubmatch(r.Header.Get("Authorization"))
	if err := r.ParseForm(); err != nil || key == nil {
		http.Error(w, "not a signed query request", http.StatusBadRequest)
		return
	}
	req := request{Call{Action: r.PostForm.Get("Action"), Params: r.PostForm}, key[1]}

	switch fault := a.admit(req.Call); fault {
	case wire.Throttle:
		fail(http.StatusBadRequest, "Throttling", "Rate exceeded").write(w)
	case wire.ServerError:
		fail(http.StatusInternalServerError, "ServiceFailure", "The request processing has failed").write(w)
	default:
		fault.Apply(w, r, func(w http.ResponseWriter) { a.answer(w, req) })
	}
}

func (a *Account) admit(call Call) wire.Fault {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.calls = append(a.calls, call)
	if !a.withinLimits(call) {
		return wire.Throttle
	}
	if a.Fault == nil {
		return wire.None
	}
	return a.Fault(call)
}

func (a *Account) answer(w http.ResponseWriter, req request) {
	a.mu.Lock()
	a.finishTasks()
	res, failed := a.act(req)
	w.Header().Set("Date", a.now().UTC().Format(http.TimeFormat))
	a.mu.Unlock()

	if failed != nil {
		failed.write(w)
		return
	}
	res.XMLName.Local = req.Action + "Result"
	_ = xml.NewEncoder(w).Encode(struct {
		XMLName xml.Name
		Result  result
	}{xml.Name{Local: req.Action + "Response"}, res})
}

func (f *failure) write(w http.ResponseWriter) {
	w.WriteHeader(f.status)
	_ = xml.NewEncoder(w).Encode(f)
}
