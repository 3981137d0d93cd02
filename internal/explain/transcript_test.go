package explain

import (
	"strings"
	"testing"

	"github.com/ensureslr/ensure-slr/internal/testbed/expect"
)

func TestEveryLineEndingEndsAMessage(t *testing.T) {
	lines := []string{
		"CREATE_COMPLETE AWSServiceRoleForRDS",
		"Unable to assume the service linked role.",
		"Custom suffix is not allowed for spot.amazonaws.com",
	}
	for _, ending := range []string{"\n", "\r\n", "\r", "\r\r\n", "\v", "\f", "\u0085", "\u2028", "\u2029", `\n`, `\r\n`, `\r`} {
		expect.Same(t, "lines that end in "+ending, brief(strings.Join(lines, ending)), "missing ecs", "suffix")
	}
}
