package deploy

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/ensureslr/ensure-slr/internal/testbed"
	"github.com/ensureslr/ensure-slr/internal/testbed/expect"
)

// The manual's TypeScript has no types to strip, so Node runs it within this app.
const wholeApp = `
import { App, NestedStack, Stack as Top, aws_ecs, aws_elasticloadbalancingv2 as elb } from "aws-cdk-lib";
const app = new App();
const top = new Top(app, "Top");
new elb.CfnLoadBalancer(top, "Balancer");
new aws_ecs.CfnCluster(new NestedStack(top, "Inner"), "Cluster");
`

func TestCDKInJavaScript(t *testing.T) {
	if testing.Short() {
		t.Skip("it needs Node and npm's registry")
	}
	dir := folderOf(t, files{
		"package.json": string(testbed.File(t, "examples/javascript/package.json")),
		"example.js":   string(testbed.File(t, "examples/javascript/app.js")),
		"manual.mjs":   wholeApp + testbed.CodeBlocks(t, "docs/cloudformation.md", "ts")[0],
	})
	_, err := testbed.Run(dir, nil, "npm", "install", "--ignore-scripts", "--no-audit")
	expect.NoError(t, err)

	// deploy synthesizes an app, checks all its stacks, and deploys one of them twice.
	deploy := func(program, stack string) []string {
		out := filepath.Join(t.TempDir(), "cdk.out")
		_, err := testbed.Run(dir, []string{"CDK_OUTDIR=" + out}, "node", program)
		expect.NoError(t, err)
		slr(t, 0, "check", out)

		source, err := os.ReadFile(filepath.Join(out, stack+".template.json"))
		expect.NoError(t, err)
		bed := signIn(t)
		install(t, 0)
		return bed.DeployTwice(t, source)
	}
	expect.Same(t, "roles of the example", deploy("example.js", "Cluster"), ecsRole)
	expect.Same(t, "roles with the manual's options", deploy("manual.mjs", "Top"), "AWSServiceRoleForElasticLoadBalancing")
}
