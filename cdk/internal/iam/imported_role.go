// Package iam holds the IAM side of the constructs: the policy of the provider's
// function, and imported roles that keep their path.
package iam

import (
	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsiam"
	"github.com/aws/aws-cdk-go/awscdk/v2/interfaces/interfacesawsiam"
	"github.com/aws/constructs-go/constructs/v10"

	"github.com/ensureslr/ensure-slr/cdk/internal/construct"
	"github.com/ensureslr/ensure-slr/cdk/internal/render"
	"github.com/ensureslr/ensure-slr/internal/role"
)

// importedRole is an [awsiam.IRole] whose name and ARN are given separately.
// CDK's own imported role derives one from the other, and drops grants silently.
type importedRole struct {
	awscdk.Resource
	arn, name, account *string
	// delegate takes changes to the role's policies. It is nil if only AWS may.
	delegate awsiam.IRole
	refused  []awsiam.PolicyStatement
}

// NewMutableRole imports an ordinary role, whose policies can be changed.
func NewMutableRole(scope constructs.Construct, id, arn, name, account *string) awsiam.IRole {
	r := newImportedRole(scope, id, arn, name, account)
	// CDK reads the name correctly from an ARN that has no path.
	withoutPath := role.ARN{Partition: *awscdk.Stack_Of(scope).Partition(), Account: *account, Path: "/", Name: *name}
	r.delegate = awsiam.Role_FromRoleArn(r, new("ByName"), new(withoutPath.String()), nil)
	return r
}

// NewImmutableRole imports a role that only AWS can change.
func NewImmutableRole(scope constructs.Construct, id, arn, name, account *string) awsiam.IRole {
	return newImportedRole(scope, id, arn, name, account)
}

func newImportedRole(scope constructs.Construct, id, arn, name, account *string) *importedRole {
	r := &importedRole{arn: arn, name: name, account: account}
	awscdk.NewResource_Override(r, scope, id, &awscdk.ResourceProps{Account: account})
	construct.AddValidation(r, func() []string {
		warnOfLostGrants(r, r.refused)
		return nil
	})
	return r
}

func (r *importedRole) RoleArn() *string                  { return r.arn }
func (r *importedRole) RoleName() *string                 { return r.name }
func (r *importedRole) PrincipalAccount() *string         { return r.account }
func (r *importedRole) GrantPrincipal() awsiam.IPrincipal { return r }
func (*importedRole) AssumeRoleAction() *string           { return new("sts:AssumeRole") }

func (r *importedRole) RoleRef() *interfacesawsiam.RoleReference {
	return &interfacesawsiam.RoleReference{RoleArn: r.arn, RoleName: r.name}
}

func (r *importedRole) PolicyFragment() awsiam.PrincipalPolicyFragment {
	return awsiam.NewArnPrincipal(r.arn).PolicyFragment()
}

func (r *importedRole) AddToPrincipalPolicy(statement awsiam.PolicyStatement) *awsiam.AddToPrincipalPolicyResult {
	if r.delegate != nil {
		return r.delegate.AddToPrincipalPolicy(statement)
	}
	// CDK answers a refusal by trying the resource's policy.
	r.refused = append(r.refused, statement)
	return &awsiam.AddToPrincipalPolicyResult{StatementAdded: new(false)}
}

func (r *importedRole) AttachInlinePolicy(policy awsiam.Policy) {
	if r.delegate == nil {
		construct.Warn(r, "protected-role", "only AWS can change this role, so %s cannot be attached to it", construct.Path(policy))
		return
	}
	r.delegate.AttachInlinePolicy(policy)
}

func (r *importedRole) AddManagedPolicy(policy awsiam.IManagedPolicy) {
	if r.delegate == nil {
		construct.Warn(r, "protected-role", "only AWS can change this role, so %s cannot be attached to it",
			render.Text(r.Stack(), *policy.ManagedPolicyArn()))
		return
	}
	r.delegate.AddManagedPolicy(policy)
}

func (r *importedRole) Grant(grantee awsiam.IPrincipal, actions ...*string) awsiam.Grant {
	return awsiam.Grant_AddToPrincipal(&awsiam.GrantOnPrincipalOptions{Grantee: grantee, Actions: &actions, ResourceArns: &[]*string{r.arn}})
}

func (r *importedRole) GrantPassRole(grantee awsiam.IPrincipal) awsiam.Grant {
	return r.Grant(grantee, new("iam:PassRole"))
}

func (r *importedRole) GrantAssumeRole(grantee awsiam.IPrincipal) awsiam.Grant {
	return r.Grant(grantee, r.AssumeRoleAction())
}
