package deploy

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/ensureslr/ensure-slr/internal/cli"
	"github.com/ensureslr/ensure-slr/internal/testbed"
	"github.com/ensureslr/ensure-slr/internal/testbed/expect"
	"github.com/ensureslr/ensure-slr/internal/testbed/fakecfn"
	"github.com/ensureslr/ensure-slr/internal/testbed/fakeiam"
)

// files holds templates by name. The top-level one is app.yaml.
type files map[string]string

func folderOf(t *testing.T, all files) string {
	t.Helper()
	dir := t.TempDir()
	for name, source := range all {
		expect.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(source), 0o644))
	}
	return dir
}

func readFolder(t *testing.T, dir string) files {
	t.Helper()
	entries, err := os.ReadDir(dir)
	expect.NoError(t, err)
	all := files{}
	for _, entry := range entries {
		source, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		expect.NoError(t, err)
		all[entry.Name()] = string(source)
	}
	return all
}

// run runs slr on a folder of the files. It returns the files afterwards, the exit
// status and the output.
func (all files) run(t *testing.T, args ...string) (files, int, string) {
	t.Helper()
	dir := folderOf(t, all)
	var output strings.Builder
	status := cli.Run(append(args, dir), cli.Streams{Out: &output, Err: &output})
	return readFolder(t, dir), status, strings.ReplaceAll(output.String(), dir+string(filepath.Separator), "")
}

// world is an account with the provider, as it is before a deploy.
type world struct {
	account  string
	existing []string // names of roles
	denied   []string // principals whose roles the provider may not create
}

// outcome is what came of a deploy.
type outcome struct {
	err error
	// made holds the roles that are new. used holds those that the deployed
	// resources use or declare.
	made, used []string
	// late holds the roles that a resource uses, and that were not there before it.
	late []string
	// written is the template as deployed, and the function's log.
	written string
}

// deploy deploys app.yaml, whose nested stacks are the other files.
func (w world) deploy(t *testing.T, all files, values parameters) (o outcome) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		account := fakeiam.New()
		if w.account != "" {
			account.ID = w.account
		}
		bed := testbed.InMemory(account)
		defer bed.Close()
		bed.WithProvider(t, "template.yaml", nil)
		w.prepare(account)

		bed.Templates = map[string][]byte{}
		for name, source := range all {
			bed.Templates[name] = []byte(source)
		}
		bed.NeedsOf = func(r *fakecfn.Resource) []string {
			refusedWithout, alsoUsed := rolesOf(r, account.ID)
			for _, name := range slices.Concat(refusedWithout, alsoUsed) {
				o.used = append(o.used, name)
				if _, exists := account.Role(name); !exists {
					o.late = append(o.late, name)
				}
			}
			return refusedWithout
		}
		bed.Observe = func(x fakecfn.Exchange) {
			o.written += x.Event.LogicalID + string(x.Event.ResourceProperties)
		}

		o.err = bed.Stack("app").Deploy([]byte(all["app.yaml"]), values)
		o.written += bed.Log()
		o.made = slices.DeleteFunc(account.Names(), func(name string) bool { return slices.Contains(w.existing, name) })
	})
	return o
}

func (w world) prepare(account *fakeiam.Account) {
	for _, name := range w.existing {
		base, _, _ := strings.Cut(name, "_")
		for service, known := range account.Services {
			if known.RoleName == base {
				account.Add("/aws-service-role/"+service+"/", name, time.Hour)
			}
		}
	}
	account.Deny = func(call fakeiam.Call) string {
		if call.Action == "CreateServiceLinkedRole" && slices.Contains(w.denied, call.Params.Get("AWSServiceName")) {
			return "with an explicit deny in a service control policy"
		}
		return ""
	}
}

var principalARN = regexp.MustCompile(`arn:aws:iam::(\d+):role/aws-service-role/[^/]+/([^"]+)`)

// rolesOf says which roles AWS refuses a resource without, and which others it may
// use. It reads the properties as deployed, and knows nothing of the product.
func rolesOf(r *fakecfn.Resource, account string) (refusedWithout, alsoUsed []string) {
	properties, _ := json.Marshal(r.Properties)
	has := func(text string) bool { return strings.Contains(string(properties), text) }
	switch {
	case r.Type == "AWS::KMS::Key":
		for _, m := range principalARN.FindAllStringSubmatch(string(properties), -1) {
			if m[1] == account {
				refusedWithout = append(refusedWithout, m[2])
			}
		}
	case r.Type == "Test::Spot::Launcher":
		refusedWithout = []string{spotRole}
	case r.Type == "AWS::Batch::ComputeEnvironment" && has(`"Type":"SPOT"`), r.Type == "AWS::EC2::LaunchTemplate" && has(`"MarketType":"spot"`):
		alsoUsed = []string{spotRole}
	case r.Type == "AWS::ECS::Cluster":
		alsoUsed = []string{ecsRole}
	case r.Type == "AWS::AutoScaling::AutoScalingGroup":
		alsoUsed = []string{scalingRole}
	case r.Type == "AWS::IAM::ManagedPolicy" && has("lex:PutBot"):
		alsoUsed = []string{lexRole}
	}
	return refusedWithout, alsoUsed
}
