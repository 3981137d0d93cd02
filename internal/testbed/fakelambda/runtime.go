// Package fakelambda runs a function's process as Lambda would, for one event.
package fakelambda

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
)

// Process is how to start a function.
type Process struct {
	Command []string
	Env     []string // the whole environment
	Timeout time.Duration
	// Inspect, if set, is called after the event and before the process is killed.
	Inspect func(pid int)
}

// Invoke starts the process cold, serves it one event over Lambda's runtime
// API, and returns its response and what it logged.
func (p Process) Invoke(event []byte) (response []byte, log string, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), p.Timeout)
	defer cancel()

	ended := make(chan outcome, 2)
	api := httptest.NewServer(runtimeAPI(ctx, event, ended))
	defer api.Close()

	var output bytes.Buffer
	cmd := exec.CommandContext(ctx, p.Command[0], p.Command[1:]...)
	cmd.Env = append([]string{"AWS_LAMBDA_RUNTIME_API=" + api.Listener.Addr().String()}, p.Env...)
	cmd.Stdout = &output
	cmd.Stderr = &output
	if err := cmd.Start(); err != nil {
		return nil, "", err
	}
	exited := make(chan struct{})
	go func() {
		ended <- outcome{err: errors.Join(errors.New("the function's process ended"), cmd.Wait())}
		close(exited)
	}()

	first := <-ended
	if p.Inspect != nil {
		p.Inspect(cmd.Process.Pid)
	}
	cancel()
	<-exited
	return first.response, output.String(), first.err
}

type outcome struct {
	response []byte
	err      error
}

func runtimeAPI(ctx context.Context, event []byte, ended chan<- outcome) http.HandlerFunc {
	var served atomic.Bool
	return func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		switch {
		case strings.HasSuffix(r.URL.Path, "/response"):
			w.WriteHeader(http.StatusAccepted)
			ended <- outcome{response: body}
		case strings.HasSuffix(r.URL.Path, "/error"):
			w.WriteHeader(http.StatusAccepted)
			ended <- outcome{err: fmt.Errorf("the function failed: %s", body)}
		case served.Swap(true):
			<-r.Context().Done()
		default:
			deadline, _ := ctx.Deadline()
			w.Header().Set("Lambda-Runtime-Aws-Request-Id", "invocation-1")
			w.Header().Set("Lambda-Runtime-Deadline-Ms", strconv.FormatInt(deadline.UnixMilli(), 10))
			_, _ = w.Write(event)
		}
	}
}
