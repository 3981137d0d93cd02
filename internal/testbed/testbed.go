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
	b.Invoke = func(fn fakecfn.Function, event []byte) ([]byte, error) {
		response, log, err := b.Process(fn, command...).Invoke(event)
		_, _ = b.Write([]byte(log))
		return response, err
	}
	return b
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

// handler routes by method: answers are PUT, and IAM's calls are POST.
func (b *Bed) handler() http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPut {
			b.ServeHTTP(w, r)
		} else {
			b.IAM.ServeHTTP(w, r)
		}
	}
}
