package role

import (
	"slices"
	"testing"

	"github.com/ensureslr/ensure-slr/internal/table"
	"github.com/ensureslr/ensure-slr/internal/testbed/expect"
)

func TestEverydayNames(t *testing.T) {
	names := map[string]string{
		"ELB":                   "elasticloadbalancing.amazonaws.com",
		"api-gateway":           "ops.apigateway.amazonaws.com",
		"athena":                "ops.athena.amazonaws.com",
		"chatbot":               "management.chatbot.amazonaws.com",
		"client-vpn":            "clientvpn.amazonaws.com",
		"directory-service":     "ds.amazonaws.com",
		"ec2-fleet":             "ec2fleet.amazonaws.com",
		"ec2-spot":              "spot.amazonaws.com",
		"elasticsearch":         "es.amazonaws.com",
		"emr-serverless":        "ops.emr-serverless.amazonaws.com",
		"emrcleanup":            "elasticmapreduce.amazonaws.com",
		"mwaa":                  "airflow.amazonaws.com",
		"opensearch":            "opensearchservice.amazonaws.com",
		"opensearch-serverless": "observability.aoss.amazonaws.com",
		"resource-explorer":     "resource-explorer-2.amazonaws.com",
	}
	for field := range table.Rows(aliasData) {
		names[field[0]] = field[1]
	}
	for name, want := range names {
		got, _ := Expand(name)
		expect.Equal(t, name, got, want)
		if !slices.ContainsFunc(Search(name), func(e Entry) bool { return e.Service == want }) {
			t.Errorf("a search for %q does not find %s", name, want)
		}
	}
}

func TestSearch(t *testing.T) {
	for text, want := range map[string][]string{
		"Load Balancing": {"elasticloadbalancing"},
		"msk":            {"kafka", "kafkaconnect"},
		"forec2spot":     {"spot", "spotfleet"},
		"nothing":        nil,
	} {
		var got []string
		for _, e := range Search(text) {
			got = append(got, stem(e.Service))
		}
		expect.Same(t, text, got, want...)
	}
}
