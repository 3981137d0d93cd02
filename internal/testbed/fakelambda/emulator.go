package fakelambda

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os/exec"
	"slices"
	"syscall"
	"time"

	"github.com/cenkalti/backoff/v5"
)

// Emulate is Invoke under AWS's runtime interface emulator. Two invokes at once
// crash the emulator, so each gets its own.
func (p Process) Emulate(emulator string, event []byte) (response []byte, log string, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), p.Timeout)
	defer cancel()

	// The emulator listens on every address unless it is given both of these.
	addresses, err := freeAddresses(ctx, 2)
	if err != nil {
		return nil, "", err
	}
	var output bytes.Buffer
	cmd := exec.CommandContext(ctx, emulator, slices.Concat(
		[]string{"--runtime-interface-emulator-address", addresses[0], "--runtime-api-address", addresses[1]}, p.Command)...)
	cmd.Env = append([]string{fmt.Sprintf("AWS_LAMBDA_FUNCTION_TIMEOUT=%.0f", p.Timeout.Seconds())}, p.Env...)
	cmd.Stdout = &output
	cmd.Stderr = &output
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = 5 * time.Second
	if err := cmd.Start(); err != nil {
		return nil, "", err
	}

	// The first tries find that it is not listening yet.
	response, err = backoff.Retry(ctx, func() ([]byte, error) {
		req, err := http.NewRequestWithContext(ctx, http.MethodPost,
			"http://"+addresses[0]+"/2015-03-31/functions/function/invocations", bytes.NewReader(event))
		if err != nil {
			return nil, backoff.Permanent(err)
		}
		resp, err := http.DefaultClient.Do(req)
		if err != nil {
			return nil, err
		}
		defer resp.Body.Close()
		return io.ReadAll(resp.Body)
	}, backoff.WithBackOff(backoff.NewConstantBackOff(20*time.Millisecond)), backoff.WithMaxTries(500))
	cancel()
	_ = cmd.Wait() // It was stopped.
	return response, output.String(), err
}

func freeAddresses(ctx context.Context, n int) ([]string, error) {
	var addresses []string
	for range n {
		l, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
		defer l.Close()
		addresses = append(addresses, l.Addr().String())
	}
	return addresses, nil
}
