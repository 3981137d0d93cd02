package main

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/ensureslr/ensure-slr/internal/testbed"
	"github.com/ensureslr/ensure-slr/internal/testbed/fakecfn"
	"github.com/ensureslr/ensure-slr/internal/testbed/fakeiam"
)

// macro times the macro from a cold start, beside a custom resource.
func macro() error {
	function, err := testbed.Build("lambda")
	if err != nil {
		return err
	}
	const service = "ecs.amazonaws.com"
	subjects := []func() (sample, error){
		invoke(func(account *fakeiam.Account) { account.AddOld(service) }, `{"AWSServiceName": "`+service+`"}`, function),
	}
	sizes := []int{10, 450, 1100, 2200, 4400}
	for _, resources := range sizes {
		subjects = append(subjects, transform(function, macroEvent(resources)))
	}
	m, err := alternate(31, subjects...)
	if err != nil {
		return err
	}
	fmt.Printf("  %-24s %s\n", "a custom resource", m[0])
	for i, resources := range sizes {
		fmt.Printf("  %4d resources, %4d KB  %s %5.1f times the custom resource\n",
			resources, len(macroEvent(resources))>>10, m[i+1], m[i+1].took.Seconds()/m[0].took.Seconds())
	}
	return nil
}

// transform is the subject that starts the function cold, and times a macro's answer.
func transform(function string, event []byte) func() (sample, error) {
	return func() (s sample, err error) {
		bed := testbed.OnLoopback(fakeiam.New(), "us-east-1")
		defer bed.Close()

		var unmeasured error
		start := time.Now()
		process := bed.Process(fakecfn.Function{Region: bed.Region, Timeout: time.Minute}, function)
		process.Inspect = func(pid int) {
			s.took = time.Since(start)
			s.peakKB, unmeasured = peakKB(pid)
		}
		response, log, err := process.Invoke(event)
		if err == nil && !bytes.Contains(response, []byte("Custom::ServiceLinkedRoles")) {
			err = fmt.Errorf("the macro added no role: %s", log)
		}
		return s, errors.Join(err, unmeasured)
	}
}

// macroEvent returns an event whose template is groups of five resources. Each
// group needs two roles, and has a policy with ARNs to read.
func macroEvent(resources int) []byte {
	const group = `"Cluster#":{"Type":"AWS::ECS::Cluster","Properties":{"ClusterName":{"Fn::Sub":"${Env}-cluster-#"}}},` +
		`"Logs#":{"Type":"AWS::Logs::LogGroup","Properties":{"LogGroupName":{"Fn::Sub":"/${Env}/service-#"},"RetentionInDays":{"Fn::If":["Prod",365,7]}}},` +
		`"Role#":{"Type":"AWS::IAM::Role","Properties":{"AssumeRolePolicyDocument":{"Statement":[{"Effect":"Allow",` +
		`"Principal":{"Service":"ecs-tasks.amazonaws.com"},"Action":"sts:AssumeRole"}]},"Policies":[{"PolicyName":"work","PolicyDocument":{"Statement":[` +
		`{"Effect":"Allow","Action":["logs:CreateLogStream","logs:PutLogEvents"],"Resource":{"Fn::GetAtt":["Logs#","Arn"]}},` +
		`{"Effect":"Allow","Action":"s3:GetObject","Resource":{"Fn::Sub":"arn:${AWS::Partition}:s3:::${Env}-data-#/*"}}]}}]}},` +
		`"Service#":{"Type":"AWS::ECS::Service","DependsOn":"Role#","Properties":{"Cluster":{"Ref":"Cluster#"},"TaskDefinition":"web","DesiredCount":2}},` +
		`"Group#":{"Type":"AWS::AutoScaling::AutoScalingGroup","DependsOn":["Logs#"],"Properties":{"MinSize":"0","MaxSize":"4","VPCZoneIdentifier":{"Ref":"Subnets"}}}`
	groups := make([]string, resources/5)
	for i := range groups {
		groups[i] = strings.ReplaceAll(group, "#", fmt.Sprint(i))
	}
	return []byte(`{"requestId":"1","transformId":"111111111111::EnsureServiceLinkedRoles","params":{},` +
		`"templateParameterValues":{"Env":"prod","Subnets":["subnet-1","subnet-2"]},"fragment":{` +
		`"Parameters":{"Env":{"Type":"String","AllowedValues":["dev","prod"]},"Subnets":{"Type":"List<AWS::EC2::Subnet::Id>"}},` +
		`"Conditions":{"Prod":{"Fn::Equals":[{"Ref":"Env"},"prod"]}},"Resources":{` + strings.Join(groups, ",") + `}}}`)
}
