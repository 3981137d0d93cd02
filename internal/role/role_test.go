package role

import (
	"cmp"
	"slices"
	"strings"
	"testing"
)

func TestCatalogueIsWellFormed(t *testing.T) {
	if !slices.IsSortedFunc(rows(), func(a, b Entry) int { return cmp.Compare(a.Service, b.Service) }) {
		t.Error("catalogue.tsv is not sorted by principal")
	}
	for _, e := range Catalogue() {
		spec, _ := Named(e.Name)
		if err := spec.Validate(); err != nil || spec.Service != strings.TrimSuffix(e.Service, ".cn") || !strings.HasPrefix(e.Name, NamePrefix) {
			t.Errorf("%+v: its name leads to %v (%v)", e, spec, err)
		}
		if !slices.Contains([]SuffixRule{SuffixAllowed, SuffixRefused, "unknown"}, e.Suffix) ||
			!slices.Contains([]string{"recorded", "documented", "reported"}, e.Evidence) {
			t.Errorf("%+v: unknown suffix rule or evidence", e)
		}
	}
}

func TestNames(t *testing.T) {
	for name, spec := range map[string]Spec{
		"AWSServiceRoleForEMRCleanup":                        {Service: "elasticmapreduce.amazonaws.com"},
		"AWSServiceRoleForAWSCloud9":                         {Service: "cloud9.amazonaws.com"},
		"AWSServiceRoleForEc2InstanceConnect":                {Service: "ec2-instance-connect.amazonaws.com"},
		"AWSServiceRoleForApplicationAutoScaling_ECSService": {Service: "ecs.application-autoscaling.amazonaws.com"},
		"AWSServiceRoleForAutoScaling_a_b":                   {Service: "autoscaling.amazonaws.com", Suffix: "a_b"},
	} {
		if got, ok := spec.Name(); !ok || got != name {
			t.Errorf("%v is named %q, want %q", spec, got, name)
		}
		if got, _ := Named(name); got != spec {
			t.Errorf("Named(%q) = %v, want %v", name, got, spec)
		}
	}
	for _, service := range []string{"redshift-data.amazonaws.com", "ec2scheduled.amazonaws.com", "new.amazonaws.com"} {
		if name, ok := (Spec{Service: service}).Name(); ok {
			t.Errorf("%s has the untrusted name %q", service, name)
		}
	}
}

func TestInAdvance(t *testing.T) {
	for service, want := range map[string]bool{
		"ecs":                 true,
		"detective":           true,
		"resource-explorer-2": false,
		"replicator.lambda":   false,
		"scraper.aps":         false,
		"controltower":        false,
	} {
		if entry, ok := Lookup(service + ".amazonaws.com"); !ok || entry.InAdvance != want {
			t.Errorf("%s: InAdvance is %v, want %v", service, entry.InAdvance, want)
		}
	}
}

func TestParseARN(t *testing.T) {
	for text, want := range map[string]ARN{
		"arn:aws:iam::111122223333:role/app":                         {"aws", "111122223333", "/", "app"},
		"arn:aws-cn:iam::111122223333:role/a/b/app":                  {"aws-cn", "111122223333", "/a/b/", "app"},
		"arn:${AWS::Partition}:iam::${AWS::AccountId}:role/a/${App}": {"${AWS::Partition}", "${AWS::AccountId}", "/a/", "${App}"},
		"arn:aws:iam::111122223333:user/app":                         {},
		"arn:aws:sts::111122223333:assumed-role/app/session":         {},
	} {
		if got, ok := ParseARN(text); got != want || ok && got.String() != text {
			t.Errorf("ParseARN(%q) = %#v, want %#v", text, got, want)
		}
	}
}
