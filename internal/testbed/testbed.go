// Package testbed joins the fakes and the real function into an AWS account.
package testbed

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"

	"github.com/ensureslr/ensure-slr/internal/testbed/fakecfn"
	"github.com/ensureslr/ensure-slr/internal/testbed/fakeiam"
	"github.com/ensureslr/ensure-slr/internal/testbed/fakelambda"
)

// Bed is one region of an account, and the function's log.
type Bed struct {
	*fakecfn.Cloud
	// Close stops the servers.
	Close func()

	mu  sync.Mutex
	log strings.Builder
}

// OnLoopback serves the fakes on 127.0.0.1, and runs command for every event.
func OnLoopback(account *fakeiam.Account, region string, command ...string) *Bed {
	b := &Bed{Cloud: fakecfn.New(account, region)}
	server := httptest.NewServer(b.handler())
	b.URL, b.Close = server.URL, server.Close
	b.Runs(command...)
	return b
}

// Runs makes command the program of every function.
func (b *Bed) Runs(command ...string) {
	b.Invoke = func(fn fakecfn.Function, event []byte) ([]byte, error) {
		response, log, err := b.Process(fn, command...).Invoke(event)
		_, _ = b.Write([]byte(log))
		return response, err
	}
}

// Process describes fn's process in this account.
func (b *Bed) Process(fn fakecfn.Function, command ...string) fakelambda.Process {
	return fakelambda.Process{Command: command, Env: Env(b.URL, fn.Region, fn.Role), Timeout: fn.Timeout}
}

// Write adds to the function's log.
func (b *Bed) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.log.Write(p)
}

// Log returns all that the function has logged.
func (b *Bed) Log() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.log.String()
}

// Regions serves several regions of an account at one endpoint. Any other region is unused.
func Regions(beds ...*Bed) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		bed := beds[0]
		for _, b := range beds {
			if signedFor(r, b.Region) {
				bed = b
			}
		}
		bed.handler()(w, r)
	}
}

// handler routes a call by its signature. An answer has none, and is a PUT.
func (b *Bed) handler() http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		switch {
		case signedFor(r, "cloudformation") && !signedFor(r, b.Region):
			fakecfn.ServeUnusedRegion(w, r, b.IAM)
		case signedFor(r, "cloudformation"), signedFor(r, "sts"):
			b.ServeQuery(w, r)
		case signedFor(r, "s3"):
			b.ServeS3(w, r)
		case r.Method == http.MethodPut:
			b.ServeHTTP(w, r)
		default:
			b.IAM.ServeHTTP(w, r)
		}
	}
}

// signedFor reports whether a request's signature names a region or a service.
func signedFor(r *http.Request, name string) bool {
	return strings.Contains(r.Header.Get("Authorization"), "/"+name+"/")
}
