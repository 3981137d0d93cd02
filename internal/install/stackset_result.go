package install

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"

	"github.com/ensureslr/ensure-slr/internal/contract"
)

// StackSetResult is a stack set after an install.
type StackSetResult struct {
	// Changed is false if there was nothing to do.
	Changed bool
	// Current is how many stacks are up to date, and Suspended how many belong to a suspended account.
	Current, Suspended int
	Failures           []Failure
}

// Failure is a region of an account whose provider is missing or out of date.
type Failure struct {
	Account, Region, Reason string
	// Remedy is empty unless the reason is a known one.
	Remedy string
}

// resultOf sums up a stack set. The results of this run's operations, the oldest
// first, count for more than the list of instances, which may be stale.
func resultOf(instances []types.StackInstanceSummary, results []accountResult) StackSetResult {
	reasons := map[location]string{} // empty for a success
	for _, instance := range instances {
		switch {
		case instance.Status == types.StackInstanceStatusCurrent:
			reasons[locationOf(instance)] = ""
		case !isDeploying(instance):
			reasons[locationOf(instance)] = cmp.Or(aws.ToString(instance.StatusReason), string(stateOf(instance)))
		}
	}
	for _, r := range results {
		at := location{aws.ToString(r.Account), aws.ToString(r.Region)}
		reasons[at] = ""
		if r.Status != types.StackSetOperationResultStatusSucceeded {
			reasons[at] = cmp.Or(aws.ToString(r.StatusReason), string(r.Status))
		}
	}

	var result StackSetResult
	for _, instance := range instances {
		if isSuspended(instance) {
			delete(reasons, locationOf(instance))
			result.Suspended++
		}
	}
	for _, at := range slices.SortedFunc(maps.Keys(reasons), compareLocations) {
		if reasons[at] == "" {
			result.Current++
		} else {
			result.Failures = append(result.Failures, Failure{at.account, at.region, reasons[at], remedyForAccount(reasons[at])})
		}
	}
	return result
}

func compareLocations(a, b location) int {
	return cmp.Or(cmp.Compare(a.account, b.account), cmp.Compare(a.region, b.region))
}

// remedyForAccount explains the reasons that are particular to the provider.
func remedyForAccount(reason string) string {
	const howToImport = "docs/stacksets.md shows how to bring that into the stack set."
	nameIsTaken := strings.Contains(reason, contract.MacroName) && strings.Contains(reason, "already exists")
	switch {
	case nameIsTaken || strings.Contains(reason, "is already exported"):
		return "The account has its own provider, which goes on working. " + howToImport
	case strings.Contains(reason, "DescribeEvents"):
		return `Run "aws cloudformation describe-events" in that account for the cause. If the account has its own provider, ` + howToImport
	case strings.Contains(reason, "ProviderMacro") || strings.Contains(reason, "AWS::CloudFormation::Macro"):
		return `CloudFormation refused the macro. To install without it, give --parameter ExportName=ensure-slr-token, and use "slr fix" on your templates.`
	}
	return ""
}
