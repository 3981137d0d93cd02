package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ensureslr/ensure-slr/internal/role"
)

// meanings says what each cause is and, unless ensuring the role cures it, what to do.
var meanings = map[Cause]string{
	Missing: "The role does not exist, or it was created moments ago and AWS cannot use it yet.",
	Denied: `The role does not exist. AWS tried to create it, but the caller is not allowed to.
Create it with credentials that are allowed to. "slr policy" prints the policy for that.`,
	Hidden:  "AWS says this when the role does not exist, although the message can have other causes too.",
	Unclear: "slr does not know this message, but it speaks of a service-linked role, which may be missing.",
	BadPrincipal: `A policy names a role that IAM cannot find. The role does not exist yet, or its ARN lacks its path.
In a KMS key policy it is often AWSServiceRoleForAutoScaling. "slr check" finds both mistakes.`,
	Taken: `Something tried to create a role that the account already has. The role itself is fine.
  CDK:             Replace CfnServiceLinkedRole with cdk.NewServiceLinkedRole.
  CloudFormation:  Replace AWS::IAM::ServiceLinkedRole with Custom::ServiceLinkedRole.
  Terraform:       Remove aws_iam_service_linked_role, and run "slr ensure" before "terraform apply".
  Command line:    Use "slr ensure" in place of "aws iam create-service-linked-role".
If a deployed stack owns the role, removing its resource deletes the role. Read docs/migration.md first.`,
	Protected: `Something tried to change a role that only AWS can change, usually by attaching a policy to it.
Grant the access in the policy of the key, bucket or other resource instead. In CDK, use cdk.ImportRole.
For an AWSReservedSSO_ role, change its permission set in IAM Identity Center.`,
	Reserved: `An ordinary role has a name or a path that IAM keeps for service-linked roles.
Rename the role. If you meant the service's own role, remove yours and run "slr ensure".`,
	LinkedPolicy: `An ordinary role has a managed policy that is only for a service-linked role.
Remove that policy from the role. If you meant the service's own role, run "slr ensure".`,
	AccessEntry: `EKS does not let you create or change an access entry for a service-linked role.
Remove the entry. If the service needs access, map its role in the aws-auth ConfigMap, without its path.`,
	ECSRole: `This ECS service must use the service-linked role of ECS, but it names another role.
Remove the Role property from the service. In Terraform, remove iam_role.`,
	UnknownService: "IAM has no service-linked role for this principal, although it reports the error as AccessDenied.",
	BadSuffix: `This service has one role for the whole account, and IAM refuses a custom suffix for it.
Remove CustomSuffix. In Terraform, remove custom_suffix.`,
	NoProvider: `The ensure-slr provider is not deployed in this account and region.
Run "slr install --region REGION", then deploy again.`,
}

// Explanation words a diagnosis: what AWS said, the role, the meaning and the fix.
func (d Diagnosis) Explanation() string {
	var lines []string
	if d.Said != "" {
		lines = append(lines, fmt.Sprintf("AWS said: %q", d.Said))
	}
	lines = append(lines, whichRole(d)...)
	lines = append(lines, meanings[d.Cause])
	switch {
	case d.Cause == UnknownService && len(d.Roles) > 0:
		lines = append(lines, fmt.Sprintf("Check %s: %s", d.Roles[0].Service, role.Hint(d.Roles[0].Service)))
	case len(d.Roles) > 0 && !slices.ContainsFunc(d.Roles, canEnsure) && d.Cause.Lacking():
		lines = append(lines, "AWS makes one such role for each resource, so it cannot be created in advance.",
			`Allow the caller iam:CreateServiceLinkedRole for this principal.`)
	case d.Cause.Lacking() || d.Cause == BadPrincipal:
		lines = append(lines, "", waysToEnsure(d))
	}
	return strings.Join(lines, "\n")
}

func canEnsure(spec role.Spec) bool {
	entry, _ := role.Lookup(spec.Service)
	return !entry.Generated
}

func whichRole(d Diagnosis) []string {
	if d.Cause == UnknownService {
		return nil
	}
	var lines []string
	label := "Role: "
	if d.OneOf {
		lines, label = []string{"The message fits several roles, and does not say which:"}, "  "
	}
	for _, spec := range d.Roles {
		if name, ok := spec.Name(); ok {
			lines = append(lines, fmt.Sprintf("%s%s (%s)", label, name, spec.Service))
		} else {
			lines = append(lines, label+spec.String())
		}
	}
	if len(lines) == 0 && d.Cause.Lacking() {
		return []string{`The message does not say which role. "slr check" lists the roles that a template needs.`}
	}
	return lines
}

// waysToEnsure gives the fix for each way in. Where the role is certain, the fix
// names it, so that it works even if no template shows the need.
func waysToEnsure(d Diagnosis) string {
	props, transform := "nil", "EnsureServiceLinkedRoles"
	terraform, command := "slr ensure --template -", "slr ensure --template template.yaml"
	switch {
	case len(d.Roles) == 1 && d.Roles[0].Suffix != "":
		// A template names a suffixed role by its ARN, so the need is found.
	case len(d.Roles) == 1:
		service := d.Roles[0].Service
		props = fmt.Sprintf("&cdk.EnsureServiceLinkedRolesProps{Include: jsii.Strings(%q)}", service)
		transform = fmt.Sprintf("[{Name: %s, Parameters: {Include: [%s]}}]", transform, service)
		command = "slr ensure " + service
		terraform = command + " --template -"
	case d.Cause != BadPrincipal:
		props = "&cdk.EnsureServiceLinkedRolesProps{IncludeAutomatic: jsii.Bool(true)}"
		transform = fmt.Sprintf("[{Name: %s, Parameters: {IncludeAutomatic: true}}]", transform)
		terraform += " --include-automatic"
		command += " --include-automatic"
	}
	return fmt.Sprintf(`Any one of these creates the role if it is missing, and waits until AWS can use it:
  CDK:
    cdk.EnsureServiceLinkedRoles(stack, %s)
  CloudFormation or SAM, as the last transform, after "slr install":
    Transform: %s
  Terraform, before "terraform apply":
    terraform show -json plan | %s
  Command line:
    %s`, props, transform, terraform, command)
}
