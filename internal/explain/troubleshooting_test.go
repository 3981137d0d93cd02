package explain

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/ensureslr/ensure-slr/internal/testbed/expect"
)

// The page has a table for each cause that ensuring the role cures, and quotes every other text.
func TestTroubleshootingPageShowsTheTable(t *testing.T) {
	page, err := os.ReadFile("../../docs/troubleshooting.md")
	expect.NoError(t, err)

	tables := map[Cause]string{}
	for _, s := range symptoms() {
		if !s.cause.Lacking() {
			expect.Contains(t, string(page), "`"+s.text+"`")
			continue
		}
		services := "the role that the message names"
		if len(s.services) > 0 {
			services = strings.ReplaceAll("`"+strings.Join(s.services, "` or `")+"`", "."+domain, "")
		}
		tables[s.cause] += fmt.Sprintf("| `%s` | %s |\n", s.text, services)
	}
	for cause, rows := range tables {
		if table := "| AWS says | Service |\n|---|---|\n" + rows + "\n"; !strings.Contains(string(page), table) {
			t.Errorf("the page's table for %q should be:\n%s", cause, table)
		}
	}
}
