package install

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"
)

// location is one region of one account.
type location struct{ account, region string }

func locationOf(instance types.StackInstanceSummary) location {
	return location{aws.ToString(instance.Account), aws.ToString(instance.Region)}
}

func sortedLocations[V any](byLocation map[location]V) []location {
	return slices.SortedFunc(maps.Keys(byLocation), compareLocations)
}

func compareLocations(a, b location) int {
	return cmp.Or(cmp.Compare(a.account, b.account), cmp.Compare(a.region, b.region))
}

// stateOf returns an instance's detailed status, such as SUCCEEDED or FAILED.
func stateOf(instance types.StackInstanceSummary) types.StackInstanceDetailedStatus {
	if instance.StackInstanceStatus == nil {
		return types.StackInstanceDetailedStatus(instance.Status)
	}
	return instance.StackInstanceStatus.DetailedStatus
}

func isSuspended(instance types.StackInstanceSummary) bool {
	return stateOf(instance) == types.StackInstanceDetailedStatusSkippedSuspendedAccount
}

func isDeploying(instance types.StackInstanceSummary) bool {
	state := stateOf(instance)
	return state == types.StackInstanceDetailedStatusPending || state == types.StackInstanceDetailedStatusRunning
}

// needsRetry reports whether an update of the stack set would try an instance again.
func needsRetry(instance types.StackInstanceSummary) bool {
	return instance.Status == types.StackInstanceStatusOutdated && !isSuspended(instance) && !isDeploying(instance)
}

// isImported reports whether an instance's stack was there before it. Such a stack keeps its name.
func isImported(instance types.StackInstanceSummary) bool {
	name := stackNameOf(instance)
	return name != "" && !strings.HasPrefix(name, stackSetPrefix)
}

// stackNameOf returns "" for an instance that has no stack yet.
func stackNameOf(instance types.StackInstanceSummary) string {
	_, nameAndID, _ := strings.Cut(aws.ToString(instance.StackId), "/")
	name, _, _ := strings.Cut(nameAndID, "/")
	return name
}
