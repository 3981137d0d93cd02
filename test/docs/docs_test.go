package test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ensureslr/ensure-slr/internal/check"
	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/testbed"
	"github.com/ensureslr/ensure-slr/internal/testbed/expect"
)

// codeBlocks returns a page's fenced blocks in one language.
func codeBlocks(t *testing.T, page, language string) []string {
	t.Helper()
	var blocks []string
	for _, m := range regexp.MustCompile("(?ms)^```"+language+"\n(.*?)^```").FindAllSubmatch(file(t, page), -1) {
		blocks = append(blocks, string(m[1]))
	}
	return blocks
}

func pages(t *testing.T) []string {
	t.Helper()
	docs, err := fs.Glob(os.DirFS(testbed.Root()), "docs/*.md")
	expect.NoError(t, err)
	return append(docs, "README.md")
}

func TestDocsQuoteCompiledExamples(t *testing.T) {
	compiled := strings.Join(squeeze(string(file(t, "cdk/example_test.go"))), "\n")
	for _, page := range pages(t) {
		for _, block := range codeBlocks(t, page, "go") {
			if !strings.Contains(compiled, strings.Join(squeeze(block), "\n")) {
				t.Errorf("%s shows code that is not in cdk/example_test.go:\n%s", page, block)
			}
		}
	}
}

func TestDocsTemplatesDeploy(t *testing.T) {
	for _, page := range []string{"README.md", "docs/cloudformation.md"} {
		for _, block := range codeBlocks(t, page, "yaml") {
			checkInput(t, 0, block)
			virtual(t, page, func(t *testing.T, bed *testbed.Virtual) {
				bed.Needs = needs{"AWS::ECS::Cluster": {ecsRole}}
				withProvider(t, bed.Bed, "template.yaml", nil)
				expect.Equal(t, "makes a role", len(deployTwice(t, bed.Bed, []byte(block))) > 0, true)
			})
		}
	}
}

func TestDocsShowRealOutput(t *testing.T) {
	templates := codeBlocks(t, "docs/cli.md", "yaml")
	cmd := command(t, nowhere, "", "check", "app.yaml")
	cmd.Dir = filepath.Dir(write(t, t.TempDir(), "app.yaml", templates[0]))
	expect.Same(t, "the report", codeBlocks(t, "docs/cli.md", "text"), exits(t, 1, cmd).out)
	checkInput(t, 0, templates[1])
	for _, rule := range check.RuleNames() {
		expect.Contains(t, string(file(t, "docs/cli.md")), "| `"+rule+"` |")
	}

	policy := func(text string) string { return fmt.Sprint(decode[role.Policy](t, text)) }
	expect.Equal(t, "the policy", policy(codeBlocks(t, "docs/permissions.md", "json")[0]), policy(offline(t, 0, "policy", "ecs").out))
	expect.Equal(t, "the bucket policy is JSON", json.Valid([]byte(codeBlocks(t, "docs/stacksets.md", "json")[0])), true)
}

func TestDocsLinksLeadSomewhere(t *testing.T) {
	link, heading := regexp.MustCompile(`\]\(([^)#]*)#?([^)]*)\)`), regexp.MustCompile(`(?m)^#+ (.*)`)
	for _, page := range pages(t) {
		for _, m := range link.FindAllStringSubmatch(string(file(t, page)), -1) {
			target := filepath.Join(filepath.Dir(page), cmp.Or(m[1], filepath.Base(page)))
			_, err := os.Stat(filepath.Join(testbed.Root(), target))
			expect.NoError(t, err)
			if m[2] != "" && !slices.ContainsFunc(heading.FindAllSubmatch(file(t, target), -1), func(h [][]byte) bool {
				return strings.NewReplacer(" ", "-", ":", "").Replace(strings.ToLower(string(h[1]))) == m[2]
			}) {
				t.Errorf("%s links to %s#%s, which is no heading", page, target, m[2])
			}
		}
	}
}
