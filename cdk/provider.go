package cdk

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsiam"
	"github.com/aws/aws-cdk-go/awscdk/v2/awslambda"
	"github.com/aws/aws-cdk-go/awscdk/v2/awslogs"
	"github.com/aws/constructs-go/constructs/v10"

	"github.com/ensureslr/ensure-slr/internal/role"
)

// These IDs are permanent. A new logical ID would replace the function, and
// CloudFormation refuses a changed ServiceToken.
const (
	providerID = "ServiceLinkedRoleProvider"
	functionID = "Function"
	roleID     = "Role"
	logsID     = "Logs"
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
	// Code is the function prebuilt for arm64, as "make dist" writes it. Default:
	// built at synth.
	Code awslambda.Code
	// ServiceToken is the ARN of a provider that is already deployed in the region.
	// Nothing is then built or added, so it goes with no other prop. Default: none.
	ServiceToken *string
}

// Provider is the function that serves a stack's service-linked roles.
type Provider interface {
	constructs.Construct
	// Role returns the function's role, or nil if the provider is a ServiceToken.
	Role() awsiam.IRole
}

type provider struct {
	constructs.Construct
	configured bool // by NewProvider
	token      *string

	// These are unset if the provider is a ServiceToken.
	function    awslambda.CfnFunction
	permissions *permissions
}

// NewProvider configures the provider of scope's stack, and of its nested
// stacks. Call it before declaring any role there. Without it, each stack gets a
// default provider with its first role.
func NewProvider(scope constructs.Construct, props *ProviderProps) Provider {
	stack := awscdk.Stack_Of(scope)
	if existing := ownProvider(stack); existing != nil {
		fail(existing, "NewProvider came too late, and would be ignored: call it once a stack, before any role is declared")
		return existing
	}
	for _, nested := range stacksUnder(stack) {
		if existing := ownProvider(nested); existing != nil && !existing.configured {
			fail(existing, "NewProvider came too late for this nested stack: call it before any role is declared")
		}
	}
	p := newProvider(stack, orZero(props))
	p.configured = true
	return p
}

func (p *provider) Role() awsiam.IRole {
	if p.permissions == nil {
		return nil
	}
	return p.permissions.role
}

func ownProvider(stack awscdk.Stack) *provider {
	p, _ := stack.Node().TryFindChild(new(providerID)).(*provider)
	return p
}

func providerOf(stack awscdk.Stack) *provider {
	for s := stack; s != nil; s = s.NestedStackParent() {
		if p := ownProvider(s); p != nil && (p.configured || same(s, stack)) {
			return p
		}
	}
	return newProvider(stack, ProviderProps{})
}

func newProvider(stack awscdk.Stack, props ProviderProps) *provider {
	p := &provider{token: props.ServiceToken}
	constructs.NewConstruct_Override(p, stack, new(providerID))
	p.refuseConflicts(props)
	if p.token != nil {
		if !strings.HasPrefix(*p.token, "arn:") && !isToken(*p.token) {
			fail(p, "ServiceToken is %s: give the function's ARN, or Fn_ImportValue of its export", role.Quote(*p.token))
		}
		return p
	}

	logs := props.LogGroup
	if logs == nil {
		logs = awslogs.NewLogGroup(p, new(logsID), &awslogs.LogGroupProps{
			Retention:     cmp.Or(props.LogRetention, awslogs.RetentionDays_ONE_MONTH),
			RemovalPolicy: awscdk.RemovalPolicy_DESTROY,
		})
	}
	p.permissions = newPermissions(p, props, logs)

	function := awslambda.NewFunction(p, new(functionID), &awslambda.FunctionProps{
		Description:  new("Ensures service-linked roles (ensure-slr)"),
		Code:         p.code(props),
		Runtime:      awslambda.Runtime_PROVIDED_AL2023(),
		Architecture: awslambda.Architecture_ARM_64(),
		Handler:      new("bootstrap"),
		Timeout:      awscdk.Duration_Seconds(new(role.FunctionTimeout(1, 0).Seconds())),
		Role:         p.permissions.role,
		LogGroup:     logs,
	})
	p.token, p.function = function.FunctionArn(), asCfn[awslambda.CfnFunction](function.Node().DefaultChild())
	return p
}

func (p *provider) code(props ProviderProps) awslambda.Code {
	if props.Code != nil {
		return props.Code
	}
	dir, err := buildFunction(p)
	if err != nil {
		failOn(p, err)
		// The synth will fail, but the app must get that far.
		return awslambda.Code_FromCfnParameters(nil)
	}
	return awslambda.Code_FromAsset(&dir, nil)
}

func (p *provider) extendTimeout(timeout time.Duration) {
	p.function.SetTimeout(new(max(*p.function.Timeout(), timeout.Seconds())))
}

func (p *provider) refuseConflicts(props ProviderProps) {
	type setting struct {
		name  string
		given bool
	}
	newRole := []setting{{"PermissionsBoundary", props.PermissionsBoundary != nil}, {"RolePath", props.RolePath != nil}}
	newLogs := []setting{{"LogRetention", props.LogRetention != ""}}
	ownRole, ownLogs := setting{"Role", props.Role != nil}, setting{"LogGroup", props.LogGroup != nil}

	for winner, losers := range map[setting][]setting{
		ownRole: newRole,
		ownLogs: newLogs,
		{"Role.CustomizeRoles", customizesRoles(p)}: newRole,
		{"ServiceToken", props.ServiceToken != nil}: slices.Concat(newRole, newLogs, []setting{ownRole, ownLogs, {"Code", props.Code != nil}}),
	} {
		for _, loser := range losers {
			if winner.given && loser.given {
				fail(p, "%s has no effect with %s: remove one of them", loser.name, winner.name)
			}
		}
	}
}
