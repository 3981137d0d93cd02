package need

import (
	"maps"
	"slices"
	"strings"

	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// addTrustUses adds the roles of the services that a template's roles trust. That
// is weak evidence, so it counts only if nothing else makes the role likely.
func (f *finder) addTrustUses() {
	isLikely := func(use Use) bool { return use.Cause >= Probable }
	for _, trigger := range trustTriggers() {
		spec := role.Spec{Service: trigger.service}
		if slices.ContainsFunc(slices.Collect(maps.Values(f.uses[spec])), isLikely) {
			continue
		}
		for _, r := range f.Template.Resources {
			if r.Type != typeRole {
				continue
			}
			if got := trigger.clause.test(f.Template, r); got.verdict == yes {
				f.add(spec, evidence{resource: r, cause: Probable, why: "trusts a service that needs the role", when: got.when})
			}
		}
	}
}

// fixedCallers are services that use a role of yours only for calls of their own,
// such as writing logs or reading a bucket. Whatever else the role's policy
// allows, nothing calls it. A service that runs your code or your choice of calls,
// such as Lambda, does not belong here.
var fixedCallers = []string{
	"appflow", "application-autoscaling", "bedrock", "cloudtrail", "cognito-idp", "comprehend", "config", "datasync", "delivery.logs",
	"dms", "firehose", "forecast", "grafana", "iot", "kendra", "lakeformation", "logs", "mediaconvert", "monitoring.rds",
	"osis-pipelines", "personalize", "qbusiness", "quicksight", "rekognition", "s3", "sns", "textract", "transcribe",
	"transfer", "vpc-flow-logs",
}

// trustsOnlyFixedCallers reports whether r is a role that only [fixedCallers] may assume.
func trustsOnlyFixedCallers(t *template.Template, r *template.Resource) bool {
	var statements []Statement
	for _, document := range t.Items(r, "AssumeRolePolicyDocument") {
		statements = append(statements, Statements(t, document)...)
	}
	for _, statement := range statements {
		if len(statement.Get("Principal").Entries()) != 1 {
			return false
		}
		for _, principal := range statement.Find("Principal", "Service") {
			service := strings.TrimSuffix(strings.TrimSuffix(principal.Text, ".amazonaws.com"), ".${AWS::URLSuffix}")
			if !slices.Contains(fixedCallers, service) {
				return false
			}
		}
	}
	return len(statements) > 0
}
