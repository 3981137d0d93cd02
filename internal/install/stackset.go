package install

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"

	"github.com/ensureslr/ensure-slr/internal/provider"
)

// stackSet is the provider's stack set, which need not exist yet.
type stackSet struct {
	client   *cloudformation.Client
	progress func(string)
	// region is where the stack set itself is. Its instances may be in any region.
	region, name string
	callAs       types.CallAs

	// described is the stack set as it was last read. It has no ID if there is none.
	described types.StackSet
	instances []types.StackInstanceSummary
	// targets holds the regions in which a new account gets the provider, by OU.
	targets map[string][]string
	// overrides holds those of each instance, as they were read or as this run set them.
	overrides map[location]overrides

	// operations counts those that this run started, and results holds theirs, the oldest first.
	operations int
	results    []accountResult
}

func (in *Installer) stackSet(region, name string, r Request) *stackSet {
	return &stackSet{
		client:   in.cloudFormation(region),
		progress: func(line string) { in.Progress(region, line) },
		region:   region, name: name, callAs: r.callAs(), overrides: map[location]overrides{},
	}
}

func (r Request) callAs() types.CallAs {
	if r.DelegatedAdmin {
		return types.CallAsDelegatedAdmin
	}
	return types.CallAsSelf
}

func (s *stackSet) describe(ctx context.Context) error {
	out, err := s.client.DescribeStackSet(ctx, &cloudformation.DescribeStackSetInput{StackSetName: &s.name, CallAs: s.callAs})
	if stackSetIsMissing(err) {
		return nil
	}
	if err != nil {
		return stackSetFailure("reading the stack set "+s.name, err)
	}
	s.described = *out.StackSet
	return nil
}

func stackSetIsMissing(err error) bool { return answered(err, "StackSetNotFoundException", "") }

// stackSetFailure is failure for a call that needs trusted access.
func stackSetFailure(doing string, err error) error {
	if answered(err, "ValidationError", "organizations access") {
		return fmt.Errorf(`%w Run "aws cloudformation activate-organizations-access" in the management account`, failure(doing, err))
	}
	return failure(doing, err)
}

func (s *stackSet) exists() bool { return s.described.StackSetId != nil }

// isOurs reports whether the template is the provider's. A CDK app's has the mark too, but not the parameter.
func (s *stackSet) isOurs() bool {
	body := aws.ToString(s.described.TemplateBody)
	return strings.Contains(body, allowedServices) && strings.Contains(body, provider.Mark)
}

func (s *stackSet) parameters() map[string]string { return readParameters(s.described.Parameters) }

// deploysToNewAccounts reports whether an account that joins a target OU gets the provider.
func (s *stackSet) deploysToNewAccounts() bool {
	return !s.exists() || s.described.AutoDeployment != nil && aws.ToBool(s.described.AutoDeployment.Enabled)
}

func (s *stackSet) readInstances(ctx context.Context) error {
	var instances []types.StackInstanceSummary
	pages := cloudformation.NewListStackInstancesPaginator(s.client, &cloudformation.ListStackInstancesInput{StackSetName: &s.name, CallAs: s.callAs})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return failure("listing the instances of the stack set "+s.name, err)
		}
		instances = append(instances, page.Summaries...)
	}
	s.instances = instances
	return nil
}

func (s *stackSet) readTargets(ctx context.Context) error {
	s.targets = map[string][]string{}
	if !s.deploysToNewAccounts() {
		return nil
	}
	input := &cloudformation.ListStackSetAutoDeploymentTargetsInput{StackSetName: &s.name, CallAs: s.callAs}
	for {
		page, err := s.client.ListStackSetAutoDeploymentTargets(ctx, input)
		if err != nil {
			return failure("listing the OUs of the stack set "+s.name, err)
		}
		for _, target := range page.Summaries {
			ou := aws.ToString(target.OrganizationalUnitId)
			s.targets[ou] = sortedSet(s.targets[ou], target.Regions)
		}
		if aws.ToString(page.NextToken) == "" {
			return nil
		}
		input.NextToken = page.NextToken
	}
}

// regions returns every region that has an instance, or would get one for a new account.
func (s *stackSet) regions() []string {
	regions := slices.Clone(s.described.Regions)
	for _, instance := range s.instances {
		regions = append(regions, aws.ToString(instance.Region))
	}
	for _, targeted := range s.targets {
		regions = append(regions, targeted...)
	}
	return sortedSet(regions)
}
