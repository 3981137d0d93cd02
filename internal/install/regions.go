package install

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
)

// regionsByPartition is what the SDK knows but does not export. A test keeps it complete.
var regionsByPartition = map[string]string{
	"aws": `af-south-1 ap-east-1 ap-east-2 ap-northeast-1 ap-northeast-2 ap-northeast-3 ap-south-1 ap-south-2
		ap-southeast-1 ap-southeast-2 ap-southeast-3 ap-southeast-4 ap-southeast-5 ap-southeast-6 ap-southeast-7
		ca-central-1 ca-west-1 eu-central-1 eu-central-2 eu-north-1 eu-south-1 eu-south-2 eu-west-1 eu-west-2 eu-west-3
		il-central-1 me-central-1 me-south-1 me-west-1 mx-central-1 sa-east-1 sa-west-1 us-east-1 us-east-2 us-west-1 us-west-2`,
	"aws-cn":     "cn-north-1 cn-northwest-1",
	"aws-eusc":   "eusc-de-east-1",
	"aws-iso":    "us-iso-east-1 us-iso-west-1",
	"aws-iso-b":  "us-isob-east-1 us-isob-west-1",
	"aws-iso-e":  "eu-isoe-west-1",
	"aws-iso-f":  "us-isof-east-1 us-isof-south-1",
	"aws-us-gov": "us-gov-east-1 us-gov-west-1",
}

// searchLimit keeps one region that cannot be reached from holding up a search for long.
const searchLimit = 2 * time.Minute

// regionsOf returns the regions of a partition, with those that the user named, which may be newer.
func regionsOf(partition string, named []string) []string {
	return sortedSet(strings.Fields(regionsByPartition[partition]), named)
}

func sortedSet[T cmp.Ordered](lists ...[]T) []T {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(lists...))))
}

// search calls find in all regions at once, and returns what it found, in the regions' order.
// A region that is closed to the account holds nothing, unless the user named it.
func search[T any](ctx context.Context, regions, named []string, find func(ctx context.Context, region string) ([]T, error)) ([]T, []RegionError) {
	ctx, cancel := context.WithTimeout(ctx, searchLimit)
	defer cancel()
	found := make([][]T, len(regions))
	errs := make([]error, len(regions))
	var group sync.WaitGroup
	for i, region := range regions {
		group.Go(func() { found[i], errs[i] = find(ctx, region) })
	}
	group.Wait()

	var unread []RegionError
	for i, region := range regions {
		if errs[i] != nil && (!regionIsClosed(errs[i]) || slices.Contains(named, region)) {
			unread = append(unread, RegionError{region, errs[i]})
		}
	}
	return slices.Concat(found...), unread
}

// regionIsClosed reports whether the account has not enabled a region, or its organisation forbids it.
func regionIsClosed(err error) bool {
	return answered(err, "InvalidClientTokenId", "") || answered(err, "AccessDenied", "service control policy")
}

// Summarize words why regions could not be read. Dozens often fail for one reason, so it gives the first few.
func Summarize(unread []RegionError) []string {
	const shown = 3
	var lines []string
	for i, e := range unread {
		if i == shown {
			return append(lines, fmt.Sprintf("and %d more like these", len(unread)-shown))
		}
		lines = append(lines, fmt.Sprintf("%s: %v", e.Region, e.Err))
	}
	return lines
}

// findProviders returns the providers in some regions, whatever their names.
func (in *Installer) findProviders(ctx context.Context, regions, named []string) ([]*stack, []RegionError) {
	return search(ctx, regions, named, func(ctx context.Context, region string) ([]*stack, error) {
		var providers []*stack
		pages := cloudformation.NewDescribeStacksPaginator(in.cloudFormation(region), nil)
		for pages.HasMorePages() {
			page, err := pages.NextPage(ctx)
			if err != nil {
				return nil, failure("listing the stacks", err)
			}
			for _, described := range page.Stacks {
				if isProvider(described) {
					s := in.stack(region, *described.StackName)
					s.now = described
					providers = append(providers, s)
				}
			}
		}
		return providers, nil
	})
}
