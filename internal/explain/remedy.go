package explain

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/ensureslr/ensure-slr/internal/contract"
	"github.com/ensureslr/ensure-slr/internal/role"
)

//go:embed remedies.txt
var remedyData string

// remedies says what each cause means and what to do about it.
var remedies = sync.OnceValue(func() map[cause]string {
	all := map[cause]string{}
	sections := strings.Split(remedyData, "\n== ")
	for _, section := range sections[1:] { // the first is the file's comment
		name, text, _ := strings.Cut(section, "\n")
		all[cause(strings.TrimSpace(name))] = strings.TrimSpace(text)
	}
	return all
})

// Explanation words a diagnosis: the error, the role, the meaning and the remedy.
func (d Diagnosis) Explanation() string {
	var lines []string
	if d.known.isOwn {
		lines = append(lines, fmt.Sprintf("ensure-slr said: %q", d.known.fragment))
	} else if d.known.fragment != "" {
		lines = append(lines, fmt.Sprintf("AWS said: %q", d.known.fragment))
	}
	lines = append(lines, d.whichRoles()...)
	lines = append(lines, remedies()[d.known.cause])
	lines = append(lines, d.nextSteps()...)
	return strings.Join(lines, "\n")
}

func (d Diagnosis) whichRoles() []string {
	if d.known.cause == causeUnknownService {
		return nil
	}
	if len(d.roles) == 0 && d.known.cause.curedByEnsuring() {
		return []string{`The message does not say which role. "slr check" lists the roles that a template needs.`}
	}
	var lines []string
	label := "Role: "
	if d.oneOf {
		lines = append(lines, "The message fits several roles, and does not say which:")
		label = "  "
	}
	for _, spec := range d.roles {
		if name, ok := spec.Name(); ok {
			lines = append(lines, fmt.Sprintf("%s%s (%s)", label, name, spec.Service))
		} else {
			lines = append(lines, label+spec.String())
		}
	}
	return lines
}

// nextSteps returns the part of a remedy that depends on the roles.
func (d Diagnosis) nextSteps() []string {
	switch d.known.cause {
	case causeUnknownService:
		if len(d.roles) > 0 {
			service := d.roles[0].Service
			return []string{fmt.Sprintf("Check %s: %s", service, role.Hint(service))}
		}
	case causeUnknown:
		if services := d.sharedRoleServices(); len(services) > 0 {
			return []string{"To see whether the role exists, run: slr ensure --dry-run " + strings.Join(services, " ")}
		}
	case causeMissing, causeCreateDenied, causeMaybeMissing, causeBadPrincipal:
		return d.waysToEnsure()
	}
	return nil
}

// sharedRoleServices returns the principals of the roles that a principal alone identifies.
func (d Diagnosis) sharedRoleServices() []string {
	var services []string
	for _, spec := range d.roles {
		if spec.Suffix == "" && canBeCreatedInAdvance(spec) {
			services = append(services, spec.Service)
		}
	}
	return services
}

func canBeCreatedInAdvance(spec role.Spec) bool {
	entry, _ := role.Lookup(spec.Service)
	return !entry.Generated
}

// waysToEnsure says how to get the role in CDK, CloudFormation, Terraform and a shell.
func (d Diagnosis) waysToEnsure() []string {
	if len(d.roles) > 0 && !slices.ContainsFunc(d.roles, canBeCreatedInAdvance) {
		return []string{
			"AWS makes one such role for each resource, so it cannot be created in advance.",
			"Allow the caller iam:CreateServiceLinkedRole for this principal.",
		}
	}
	services := d.sharedRoleServices()
	if len(services) > 0 && !d.oneOf {
		return ensureByName(services)
	}
	// A policy, or a resource whose role has a suffix, holds the role's ARN, so that need is always found.
	hasSuffix := slices.ContainsFunc(d.roles, func(spec role.Spec) bool { return spec.Suffix != "" })
	includeAutomatic := !hasSuffix && d.known.cause != causeBadPrincipal
	return ensureWhatTemplatesNeed(includeAutomatic)
}

const (
	waysHeading           = "Any one of these creates the role if it is missing, and waits until AWS can use it:"
	cloudFormationHeading = `  CloudFormation or SAM, as the last transform, after "slr install":`
	terraformHeading      = `  Terraform, before "terraform apply":`
)

// ensureByName names the role in each remedy, so that it works even if no rule finds the need.
func ensureByName(services []string) []string {
	command := "slr ensure " + strings.Join(services, " ")
	quoted := `"` + strings.Join(services, `", "`) + `"`
	return []string{
		"",
		waysHeading,
		"  CDK:",
		"    cdk.EnsureServiceLinkedRoles(app, nil)",
		`    failedCfnResource.AddMetadata(jsii.String("ensure-slr"), map[string]any{"needs": []string{` + quoted + `}})`,
		cloudFormationHeading,
		"    Transform: " + contract.MacroName,
		"    Metadata: {ensure-slr: {needs: [" + strings.Join(services, ", ") + "]}}  # on the resource that failed",
		terraformHeading,
		"    terraform show -json plan | " + command + " --template -",
		"  Command line:",
		"    " + command,
		`You can leave out the metadata if "slr check" lists the role as required.`,
	}
}

// ensureWhatTemplatesNeed leaves it to the rules to find the role.
func ensureWhatTemplatesNeed(includeAutomatic bool) []string {
	props := "nil"
	transform := contract.MacroName
	flag := ""
	if includeAutomatic {
		props = "&cdk.EnsureServiceLinkedRolesProps{IncludeAutomatic: jsii.Bool(true)}"
		transform = "[{Name: " + contract.MacroName + ", Parameters: {IncludeAutomatic: true}}]"
		flag = " --include-automatic"
	}
	return []string{
		"",
		waysHeading,
		"  CDK:",
		"    cdk.EnsureServiceLinkedRoles(app, " + props + ")",
		cloudFormationHeading,
		"    Transform: " + transform,
		terraformHeading,
		"    terraform show -json plan | slr ensure --template -" + flag,
		"  Command line:",
		"    slr ensure --template template.yaml" + flag,
	}
}
