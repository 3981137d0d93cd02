package deploy

import (
	"encoding/json"
	"testing"

	"github.com/ensureslr/ensure-slr/internal/testbed"
	"github.com/ensureslr/ensure-slr/internal/testbed/expect"
)

func TestAVendorNestsTheProviderManyTimes(t *testing.T) {
	virtual(t, "beside the customer's own", func(t *testing.T, bed *testbed.Virtual) {
		bed.Needs = needs
		bed.Templates = map[string][]byte{
			"https://my-product-us-east-1.s3.us-east-1.amazonaws.com/v1/stackset.yaml": testbed.File(t, "stackset.yaml"),
		}
		bed.WithProvider(t, "template.yaml", nil)
		expect.Same(t, "roles", bed.DeployTwice(t, []byte(testbed.CodeBlocks(t, "docs/install.md", "yaml")[0])), ecsRole)
	})
}

func TestTheInstallersPolicyHasEveryCall(t *testing.T) {
	bed := signIn(t)
	bed.Refuse = map[string]string{"ProviderRole": "so that the next install deletes the stack"}
	install(t, 1)
	bed.Refuse = nil
	install(t, 0)

	policy := testbed.CodeBlocks(t, "docs/install.md", "json")[0]
	expect.Equal(t, "the policy is JSON", json.Valid([]byte(policy)), true)
	others := map[string]string{"GetCallerIdentity": "", "HeadObject": `"s3:*"`, "PutObject": `"s3:*"`}
	for _, call := range bed.TakeCalls() {
		action, ok := others[call]
		if !ok {
			action = `"cloudformation:` + call + `"`
		}
		expect.Contains(t, policy, action)
	}
}
