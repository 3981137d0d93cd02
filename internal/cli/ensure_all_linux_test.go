package cli_test

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/ensureslr/ensure-slr/internal/cli"
	"github.com/ensureslr/ensure-slr/internal/testbed/expect"
)

// newTerminal returns the user's end of a new pseudo-terminal, and the program's.
func newTerminal(t *testing.T) (user, program *os.File) {
	t.Helper()
	user, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		t.Skip("no pseudo-terminals here:", err)
	}
	t.Cleanup(func() { user.Close() })
	expect.NoError(t, unix.IoctlSetPointerInt(int(user.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(int(user.Fd()), unix.TIOCGPTN)
	expect.NoError(t, err)
	program, err = os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	expect.NoError(t, err)
	return user, program
}

func TestEnsureAllAsksOnATerminal(t *testing.T) {
	// With no credentials, a run that gets past the question stops at once.
	const wentOn, stopped = "no AWS credentials", "no role was created"
	for _, tc := range []struct {
		flag, ci, typed string
		asks            bool
		want            string
	}{
		{typed: "y\n", asks: true, want: wentOn},
		{typed: " Yes\n", asks: true, want: wentOn},
		{typed: "\n", asks: true, want: stopped},
		{typed: "no\n", asks: true, want: stopped},
		{typed: "\x04", asks: true, want: stopped},
		{flag: "--yes", want: wentOn},
		{flag: "--dry-run", want: wentOn},
		{ci: "true", want: wentOn},
	} {
		t.Setenv("AWS_ACCESS_KEY_ID", "")
		t.Setenv("CI", tc.ci)
		user, program := newTerminal(t)
		_, err := user.WriteString(tc.typed)
		expect.NoError(t, err)
		status := cli.Run(strings.Fields("ensure --all "+tc.flag), cli.Streams{In: program, Out: io.Discard, Err: program})
		program.Close()

		screen, _ := bufio.NewReader(user).ReadString(0) // It ends in an error, once the other end is closed.
		expect.Equal(t, "status", status, 1)
		expect.Contains(t, screen, tc.want)
		expect.Equal(t, fmt.Sprintf("%+v asks", tc), strings.Contains(screen, "cannot undo"), tc.asks)
	}
}
