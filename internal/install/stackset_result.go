package install

import (
	"cmp"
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

// Failure is a region of an account whose provider is missing, out of date or held back.
type Failure struct {
	Account, Region, Reason string
	// Remedy is empty unless the reason is a known one.
	Remedy string
}

// reasons returns why each instance failed, or "" for one that is up to date. The results of
// this run's operations count for more than the list of instances, which may be stale.
func (s *stackSet) reasons() map[location]string {
	reasons := map[location]string{}
	for _, instance := range s.instances {
		switch {
		case instance.Status == types.StackInstanceStatusCurrent:
			reasons[locationOf(instance)] = ""
		case !isDeploying(instance):
			reasons[locationOf(instance)] = cmp.Or(aws.ToString(instance.StatusReason), string(stateOf(instance)))
		}
	}
	for _, r := range s.results {
		at := location{aws.ToString(r.Account), aws.ToString(r.Region)}
		reasons[at] = ""
		if r.Status != types.StackSetOperationResultStatusSucceeded {
			reasons[at] = cmp.Or(aws.ToString(r.StatusReason), string(r.Status))
		}
	}
	for _, instance := range s.instances {
		if isSuspended(instance) {
			delete(reasons, locationOf(instance))
		}
	}
	return reasons
}

// result sums up a stack set. A stack that is held back counts as a failure.
func (s *stackSet) result(held map[location]Failure) StackSetResult {
	var result StackSetResult
	for _, instance := range s.instances {
		if isSuspended(instance) {
			result.Suspended++
		}
	}
	reasons := s.reasons()
	for _, at := range sortedLocations(reasons) {
		hold, isHeld := held[at]
		switch {
		case reasons[at] != "":
			result.Failures = append(result.Failures, Failure{at.account, at.region, reasons[at], remedyForAccount(reasons[at])})
		case isHeld:
			result.Failures = append(result.Failures, hold)
		default:
			result.Current++
		}
	}
	return result
}

// showsOwnProvider reports whether a stack failed because the name of its macro or export is taken.
func showsOwnProvider(reason string) bool {
	macroIsTaken := strings.Contains(reason, contract.MacroName) && strings.Contains(reason, "already exists")
	return macroIsTaken || strings.Contains(reason, "is already exported")
}

// isValidationFailure reports whether a reason only says that validation failed. A name that is taken can cause that too.
func isValidationFailure(reason string) bool { return strings.Contains(reason, "DescribeEvents") }

// remedyForAccount explains the reasons that are particular to the provider.
func remedyForAccount(reason string) string {
	const howToImport = "docs/stacksets.md shows how to bring that into the stack set."
	switch {
	case showsOwnProvider(reason):
		return "The account has its own provider, which goes on working. " + howToImport
	case isValidationFailure(reason):
		return `Run "aws cloudformation describe-events" in that account for the cause. If the account has its own provider, ` + howToImport
	case strings.Contains(reason, "ProviderMacro") || strings.Contains(reason, "AWS::CloudFormation::Macro"):
		return `CloudFormation refused the macro. To install without it, give --parameter ExportName=ensure-slr-token, and use "slr fix" on your templates.`
	}
	return ""
}
