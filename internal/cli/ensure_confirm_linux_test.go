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

func TestEnsureAsksOnATerminal(t *testing.T) {
	for _, tc := range []struct {
		args, ci, typed string
		asks, creates   bool
	}{
		{args: "--like working", typed: "y\n", asks: true, creates: true},
		{args: "--like working", typed: " Yes\n", asks: true, creates: true},
		{args: "--like working", typed: "\n", asks: true},
		{args: "--like working", typed: "no\n", asks: true},
		{args: "--all", typed: "\x04", asks: true},
		{args: "--like working --yes", creates: true},
		{args: "--like working --dry-run"},
		{args: "--like working", ci: "true", creates: true},
		{args: "ecs", creates: true},
	} {
		t.Run(fmt.Sprintf("%+v", tc), func(t *testing.T) {
			target, working := twoAccounts(t)
			working.AddOld(ecs)
			t.Setenv("CI", tc.ci)
			user, program := newTerminal(t)
			_, err := user.WriteString(tc.typed)
			expect.NoError(t, err)
			status := cli.Run(strings.Fields("ensure "+tc.args), cli.Streams{In: program, Out: io.Discard, Err: program})
			program.Close()

			screen, _ := bufio.NewReader(user).ReadString(0) // It ends in an error, once the other end is closed.
			expect.Equal(t, "asks", strings.Contains(screen, "in account 111122223333, and slr cannot undo"), tc.asks)
			expect.Equal(t, "creates", len(target.Names()) > 0, tc.creates)
			expect.Equal(t, "fails", status == 1, tc.asks && !tc.creates)
		})
	}
}
