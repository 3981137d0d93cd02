package role

import (
	"slices"
	"strings"
	"testing"

	"github.com/ensureslr/ensure-slr/internal/testbed/expect"
)

func TestNearMiss(t *testing.T) {
	for service, want := range map[string]string{
		"ecs":                                       "ecs",
		"ECS.amazonaws.com":                         "ecs",
		"ecs.amazonaws":                             "ecs",
		"ecs.amazonaws.co":                          "ecs",
		"osis.amazon.com":                           "osis",
		"apigateway.amazonaws.com":                  "ops.apigateway",
		"OpenSearch.amazonaws.com":                  "opensearchservice",
		"elasticsearch.amazonaws.com":               "es",
		"autoscalling.amazonaws.com":                "autoscaling",
		"elasticloadbalancer.amazonaws.com":         "",
		"elastic-loadbalancing.amazonaws.com":       "elasticloadbalancing",
		"esc.amazonaws.com":                         "ecs",
		"esc.application-autoscaling.amazonaws.com": "ecs.application-autoscaling",
		"ecs.aplication-autoscaling.amazonaws.com":  "ecs.application-autoscaling",
		"rsd.amazonaws.com":                         "rds",
		"sopt.amazonaws.com":                        "spot",
		"elb.amazonaws.com":                         "elasticloadbalancing",

		"ecs.amazonaws.com":                    "",
		"ecs.amazonaws.com.cn":                 "",
		"securityhubv3.amazonaws.com":          "",
		"inspector3.amazonaws.com":             "",
		"eps.amazonaws.com":                    "",
		"retention.securitylake.amazonaws.com": "",
	} {
		if got, _ := NearMiss(service); strings.TrimSuffix(got, ".amazonaws.com") != want {
			t.Errorf("NearMiss(%q) = %q, want %q", service, got, want)
		}
	}
}

// Each row in turn plays a service that AWS added after the catalogue was made.
func TestNearMissSparesNewServices(t *testing.T) {
	whole := rows
	t.Cleanup(func() { rows = whole })
	var accused []string
	for i, e := range whole() {
		others := slices.Delete(slices.Clone(whole()), i, i+1)
		rows = func() []Entry { return others }
		// An alias may still lead to the row that was left out.
		if right, ok := NearMiss(e.Service); ok && right != e.Service {
			accused = append(accused, stem(e.Service))
		}
	}
	expect.Same(t, "taken for mistakes", accused, "dmsintegration.migrationhub", "drs", "rds", "sms", "smsintegration.migrationhub", "ssm")
}

func TestHint(t *testing.T) {
	for service, want := range map[string]string{
		"elasticloadbalancer.amazonaws.com":     "did you mean elasticloadbalancing.amazonaws.com?",
		"esc":                                   "did you mean ecs.amazonaws.com?",
		"spit":                                  "did you mean spot.amazonaws.com?",
		"ekz":                                   "did you mean eks.amazonaws.com?",
		"fiz.amazonaws.com":                     "did you mean fis.amazonaws.com?",
		"ecx":                                   "did you mean ecr.amazonaws.com or ecs.amazonaws.com?",
		"application-autoscaling.amazonaws.com": `did you mean ecs.application-autoscaling.amazonaws.com or another principal from "slr list application-autoscaling"?`,
		"ecs.amazonaws.com":                     "this partition may not offer the service",
		"nothing-like-it":                       `look up its principal with "slr list"`,
	} {
		expect.Equal(t, service, Hint(service), want)
	}
}
