package explain

import (
	"regexp"
	"strings"
	"testing"

	"github.com/ensureslr/ensure-slr/internal/testbed/expect"
)

// brief words each diagnosis as its cause and roles.
func brief(text string) []string {
	var all []string
	for _, d := range Diagnose(text) {
		separator, roles := " and ", []string{}
		if d.OneOf {
			separator = " or "
		}
		for _, spec := range d.Roles {
			roles = append(roles, strings.Replace(spec.String(), "."+domain, "", 1))
		}
		all = append(all, strings.TrimSpace(string(d.Cause)+" "+strings.Join(roles, separator)))
	}
	return all
}

func TestEveryRowIsRecognised(t *testing.T) {
	for _, s := range symptoms() {
		if got := Diagnose("Error: " + s.text + "."); len(got) != 1 || got[0].Said != s.text || len(got[0].Roles) != len(s.services) {
			t.Errorf("%q gives %+v", s.text, got)
		}
	}
}

func TestDiagnose(t *testing.T) {
	const (
		roles  = "arn:aws:iam::111122223333:role/aws-service-role/"
		denial = "User: arn:aws:iam::111122223333:user/ci is not authorized to perform: iam:CreateServiceLinkedRole"
		ecs    = "Unable to assume the service linked role. Please verify that the ECS service linked role exists."
	)
	for name, c := range map[string]struct {
		text string
		want []string
	}{
		"a known text": {ecs, []string{"missing ecs"}},
		"an ARN before the table": {
			"Failed to assume service-linked role " + roles + "rds.amazonaws.com/AWSServiceRoleForRDS, please retry.", []string{"missing rds"}},
		"a role that the catalogue lacks": {denial + " on resource: " + roles + "new.amazonaws.com/AWSServiceRoleForNew", []string{"denied new"}},
		"a path alone":                    {denial + " on resource: " + roles + "spot.amazonaws.com/*", []string{"denied spot"}},
		"a suffix": {
			"Access denied when attempting to assume role " + roles + "autoscaling.amazonaws.com/AWSServiceRoleForAutoScaling_app.",
			[]string{"missing autoscaling with suffix app"}},
		"an unknown text with a role": {
			"Unable to assume IAM role: " + roles + "ecs.application-autoscaling.amazonaws.com/AWSServiceRoleForApplicationAutoScaling_ECSService",
			[]string{"unclear ecs.application-autoscaling"}},
		"a bare name":              {"AWSServiceRoleForEC2Spot", []string{"unclear spot"}},
		"several services":         {"ServiceLinkedRoleNotFoundFault", []string{"missing elasticache or memorydb or dax"}},
		"narrowed by the sender":   {"operation error MemoryDB: CreateCluster, ServiceLinkedRoleNotFoundFault", []string{"missing memorydb"}},
		"a sender with many roles": {"The service-linked role failed (Service: Eks, Status Code: 400)", []string{"unclear eks-connector or eks-fargate or eks-nodegroup or eks or outposts.eks-local"}},
		"no role at all":           {denial, []string{"denied"}},
		"the most specific row": {
			"Before you can proceed, you must enable a service-linked role to give Amazon ES permissions to access your VPC.", []string{"missing es"}},
		"a refused principal": {"Cannot find Service Linked Role template for\nesc.amazonaws.com.", []string{"unknown-service esc"}},
		"a taken name":        {"Service role name AWSServiceRoleForECS has been taken in this account", []string{"taken ecs"}},

		"wrapped, boxed and coloured": {
			"\x1b[31m│\x1b[0m Error: Unable to assume the service\r\n\x1b[31m│\x1b[0m linked role. Please verify that the ECS service linked\r\n│ role exists.", []string{"missing ecs"}},
		"the ARN on the next line": {denial + " on resource:\n  " + roles + "spot.amazonaws.com/AWSServiceRoleForEC2Spot", []string{"denied spot"}},
		"JSON":                     {`{"message":"Unable to assume the\n\tSLR on the customer account"}`, []string{"missing redshift"}},
		"a log, each error once and in order": {
			"CREATE_COMPLETE AWSServiceRoleForRDS\nPolicy contains a statement with one or more invalid principals.\nrolling back\n" + ecs + "\n" + ecs,
			[]string{"principal", "missing ecs"}},

		"nothing":            {"Bucket already exists", nil},
		"progress":           {"CREATE_IN_PROGRESS AWS::IAM::ServiceLinkedRole\nCREATE_COMPLETE AWSServiceRoleForRDS", nil},
		"a role that exists": {"arn:aws:sts::111122223333:assumed-role/AWSServiceRoleForAutoScaling/AutoScaling is not authorized to perform: kms:CreateGrant", nil},
	} {
		expect.Same(t, name, brief(c.text), c.want...)
	}
}

func FuzzDiagnose(f *testing.F) {
	f.Add("│ Error: perform: iam:CreateServiceLinkedRole\n/aws-service-role/x/AWSServiceRoleForAutoScaling_a (Service: Ecs;")
	f.Fuzz(func(t *testing.T, text string) {
		for _, d := range Diagnose(text) {
			for _, spec := range d.Roles {
				// The fixes put a role into commands and code.
				if regexp.MustCompile(`[^\w+=,.@-]`).MatchString(spec.Service + spec.Suffix) {
					t.Errorf("%q gives the role %q", text, spec)
				}
			}
		}
	})
}
