package cdk

import (
	"slices"

	"github.com/aws/aws-cdk-go/awscdk/v2/awsec2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsiam"
	"github.com/aws/aws-cdk-go/awscdk/v2/awslambda"
	"github.com/aws/aws-cdk-go/awscdk/v2/awslogs"

	"github.com/ensureslr/ensure-slr/cdk/internal/construct"
	"github.com/ensureslr/ensure-slr/cdk/internal/iam"
)

// ProviderProps are the props of [NewProvider].
type ProviderProps struct {
	// Role is an existing role for the function. It is given the policy that it
	// needs or, if it is immutable, a warning shows that policy. Default: a new role.
	Role awsiam.IRole
	// PermissionsBoundary is the boundary of the new role. Default: the app's, if any.
	PermissionsBoundary awsiam.IManagedPolicy
	// RolePath is the path of the new role. Default: "/".
	RolePath *string
	// LogGroup is an existing log group. Default: a new one, removed with the stack.
	LogGroup awslogs.ILogGroup
	// LogRetention is the retention of the new log group. Default: one month.
	LogRetention awslogs.RetentionDays
	// Code is the function, prebuilt for its Architecture. "make dist" writes one
	// for arm64. Default: built at synth.
	Code awslambda.Code
	// Architecture is the function's. Default: ARM_64.
	Architecture awslambda.Architecture
	// Vpc is where the function runs. From there it must reach IAM, and the S3
	// bucket that takes CloudFormation's responses. Default: no VPC.
	Vpc awsec2.IVpc
	// VpcSubnets selects the function's subnets in Vpc. Default: the private ones.
	VpcSubnets *awsec2.SubnetSelection
	// SecurityGroups are the function's security groups in Vpc. Default: a new one,
	// which allows all outbound traffic.
	SecurityGroups *[]awsec2.ISecurityGroup
	// ServiceToken is the ARN of a provider that is already deployed in the region.
	// Nothing is then built or added, so it goes with no other prop. Default: none.
	ServiceToken *string
}

func (p *provider) refuseConflicts(props ProviderProps) {
	type setting struct {
		name  string
		given bool
	}
	newRole := []setting{{"PermissionsBoundary", props.PermissionsBoundary != nil}, {"RolePath", props.RolePath != nil}}
	newLogs := []setting{{"LogRetention", props.LogRetention != ""}}
	ownRole, ownLogs := setting{"Role", props.Role != nil}, setting{"LogGroup", props.LogGroup != nil}
	network := []setting{{"VpcSubnets", props.VpcSubnets != nil}, {"SecurityGroups", props.SecurityGroups != nil}}
	function := []setting{ownRole, ownLogs, {"Code", props.Code != nil}, {"Architecture", props.Architecture != nil}, {"Vpc", props.Vpc != nil}}

	for winner, losers := range map[setting][]setting{
		ownRole: newRole,
		ownLogs: newLogs,
		{"Role.CustomizeRoles", iam.CustomizesRoles(p)}: newRole,
		{"ServiceToken", props.ServiceToken != nil}:     slices.Concat(newRole, newLogs, network, function),
	} {
		for _, loser := range losers {
			if winner.given && loser.given {
				construct.Fail(p, "%s has no effect with %s: remove one of them", loser.name, winner.name)
			}
		}
	}
	for _, s := range network {
		if s.given && props.Vpc == nil {
			construct.Fail(p, "%s has no effect without Vpc: add Vpc, or remove it", s.name)
		}
	}
}

// resourceCount returns how many resources a provider with these props adds.
func (props ProviderProps) resourceCount() int {
	if props.ServiceToken != nil {
		return 0
	}
	count := 2 // the function, and its role or the policy of an existing role
	if props.LogGroup == nil {
		count++
	}
	if props.Vpc != nil && props.SecurityGroups == nil {
		count++
	}
	return count
}
