package check

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/stack"
	"github.com/ensureslr/ensure-slr/internal/template"
)

const (
	preamble = `
Parameters:
  Open: {Type: String}
  Blank: {Type: String, Default: ""}
  Flag: {Type: String, Default: "false", AllowedValues: ["true", "false"]}
  Env: {Type: String, AllowedValues: [dev, prod]}
Resources:
`
	local      = "arn:${AWS::Partition}:iam::${AWS::AccountId}:role/"
	scalingARN = local + "aws-service-role/autoscaling.amazonaws.com/AWSServiceRoleForAutoScaling"
)

// stack returns a template of resources, each written "ID Type {properties} [more fields]".
func parseStack(t *testing.T, resources ...string) *stack.Stack {
	t.Helper()
	source := preamble
	for _, resource := range resources {
		part := append(strings.SplitN(resource, " ", 3), "{}")
		if !strings.HasPrefix(part[1], "Custom::") {
			part[1] = "AWS::" + part[1]
		}
		source += fmt.Sprintf("  %s: {Type: %q, Properties: %s}\n", part[0], part[1], part[2])
	}
	parsed, err := template.Read(strings.NewReader(source))
	if err != nil {
		t.Fatalf("%v in:\n%s", err, source)
	}
	return &stack.Stack{Name: "app.yaml", Template: parsed}
}

func checkAll(stacks ...*stack.Stack) []Report {
	checker := New(stacks...)
	var reports []Report
	for _, s := range stacks {
		reports = append(reports, checker.Report(s))
	}
	return reports
}

func statement(fields string) string {
	return "KMS::Key {KeyPolicy: {Statement: [{Effect: Allow, " + fields + "}]}}"
}

// In what is wanted, "!" marks a required role, "~" a likely one, and "?" stands for a note.
var needCases = map[string]string{
	"SNS::Topic":                                         "",
	"ECS::Cluster":                                       "ecs!",
	"ECS::Service":                                       "ecs!",
	"ECS::Service {Role: !Ref Open}":                     "",
	"ECS::Service {Role: !Ref Blank}":                    "ecs!",
	"ECS::Service !Transform {Name: Macro}":              "?",
	"ECS::Service {Role: !If [C, x, !Ref AWS::NoValue]}": "ecs!",
	"ApplicationAutoScaling::ScalableTarget {ServiceNamespace: ecs}":                  "ecs.application-autoscaling!",
	"ApplicationAutoScaling::ScalableTarget {ServiceNamespace: !If [C, rds, lambda]}": "lambda.application-autoscaling! rds.application-autoscaling!",
	"ApplicationAutoScaling::ScalableTarget {ServiceNamespace: elasticmapreduce}":     "",
	"ApplicationAutoScaling::ScalableTarget {ServiceNamespace: !Ref Open}":            "?",
	"Custom::AWSCDK-EKS-Cluster":                                                                                           "eks! elasticloadbalancing!",
	"EKS::Cluster":                                                                                                         "eks! elasticloadbalancing!",
	"EKS::Cluster {OutpostConfig: {A: b}}":                                                                                 "eks! elasticloadbalancing! outposts.eks-local",
	"OpenSearchService::Domain":                                                                                            "",
	"OpenSearchService::Domain {VPCOptions: !Ref AWS::NoValue}":                                                            "",
	"OpenSearchService::Domain {VPCOptions: {SubnetIds: [a]}}":                                                             "es! opensearchservice!",
	"Elasticsearch::Domain {VPCOptions: {SubnetIds: [a]}}":                                                                 "es! opensearchservice!",
	"Elasticsearch::Domain {DomainEndpointOptions: {CustomEndpointCertificateArn: a}}":                                     "es!",
	"Batch::ComputeEnvironment {ComputeResources: {Type: FARGATE_SPOT}}":                                                   "batch!",
	"Batch::ComputeEnvironment {ServiceRole: a, ComputeResources: {Type: SPOT}}":                                           "spot! spotfleet!",
	"Batch::ComputeEnvironment {ServiceRole: a, ComputeResources: {Type: SPOT, AllocationStrategy: BEST_FIT}}":             "spot! spotfleet!",
	"Batch::ComputeEnvironment {ServiceRole: a, ComputeResources: {Type: SPOT, AllocationStrategy: BEST_FIT_PROGRESSIVE}}": "spot!",
	"OpenSearchService::Domain {DomainEndpointOptions: {CustomEndpointCertificateArn: a}}":                                 "es! opensearchservice!",
	"ECS::Service {Cluster: !Ref Open}":                                                                                    "ecs~",
	"EC2::LaunchTemplate {LaunchTemplateData: {InstanceMarketOptions: {MarketType: spot}}}":                                "spot~",
	"EKS::Nodegroup":                                               "autoscaling eks-nodegroup!",
	"RDS::DBCluster":                                               "rds!",
	"RDS::DBInstance {Engine: !Ref Open}":                          "rds!",
	"RDS::DBInstance {Engine: custom-oracle-ee}":                   "custom.rds! rds!",
	"LicenseManager::License":                                      "license-manager!",
	"Connect::Instance":                                            "",
	"DynamoDB::GlobalTable {Replicas: [{Region: a}]}":              "",
	"DynamoDB::GlobalTable {Replicas: [{Region: a}, {Region: b}]}": "replication.dynamodb",

	"EC2::SpotFleet":                "spot! spotfleet!",
	"EC2::EC2Fleet":                 "ec2fleet!",
	"EC2::EC2Fleet {Type: request}": "ec2fleet!",
	"EC2::EC2Fleet {Type: instant}": "",
	"EC2::Instance":                 "",
	"EC2::Instance {LaunchTemplate: {LaunchTemplateId: !Ref Spot}}":                                                             "spot",
	"AutoScaling::AutoScalingGroup {LaunchConfigurationName: !Ref Old}":                                                         "autoscaling! spot",
	"AutoScaling::AutoScalingGroup {MixedInstancesPolicy: {InstancesDistribution: {OnDemandPercentageAboveBaseCapacity: 100}}}": "autoscaling!",
	"AutoScaling::AutoScalingGroup {MixedInstancesPolicy: {InstancesDistribution: {OnDemandPercentageAboveBaseCapacity: 0}}}":   "autoscaling! spot",
	"AppSync::GraphQLApi {XrayEnabled: false}":                                                                                  "",
	"AppSync::GraphQLApi {XrayEnabled: True}":                                                                                   "appsync!",
	"AppSync::GraphQLApi {XrayEnabled: 'true'}":                                                                                 "appsync!",
	"AppSync::GraphQLApi {XrayEnabled: !Ref Flag}":                                                                              "appsync!",
	"AppSync::GraphQLApi {XrayEnabled: !Ref Open}":                                                                              "?",
	"Serverless::GraphQLApi {XrayEnabled: true}":                                                                                "appsync!",
	"Serverless::Function {Events: {A: {Type: SQS}, B: {Type: Api}}}":                                                           "ops.apigateway",
	"Serverless::Function {Events: {A: {Type: HttpApi}}}":                                                                       "",
	"RDS::DBInstance": "rds!",
	"RDS::DBProxy":    "rds!",
	"CloudFront::Distribution {DistributionConfig: {CacheBehaviors: [{}, {LambdaFunctionAssociations: [{A: b}]}]}}": "logger.cloudfront replicator.lambda",
	"CloudFront::Distribution {DistributionConfig: {DefaultCacheBehavior: {LambdaFunctionAssociations: []}}}":       "",
	"CloudWatch::Alarm {AlarmActions: [!Sub 'arn:aws:automate:${AWS::Region}:ec2:stop']}":                           "events",
	"CloudWatch::Alarm {AlarmActions: [!Ref Stream]}":                                                               "",
	"WAFv2::LoggingConfiguration {LogDestinationConfigs: [!GetAtt Stream.Arn]}":                                     "wafv2",
	"ElasticBeanstalk::Environment": "elasticbeanstalk",
	"ElasticBeanstalk::Environment {OptionSettings: [{OptionName: A}, {OptionName: ServiceRole}]}": "",
	"EMR::Cluster {Instances: {CoreInstanceGroup: {Market: SPOT}}}":                                "elasticmapreduce spot",

	statement("Principal: {AWS: [!Sub '" + scalingARN + "']}"):                                                                                         "autoscaling!",
	statement("Principal: {AWS: !Sub '" + scalingARN + "_web'}"):                                                                                       "autoscaling_web!",
	statement("Principal: {AWS: !Sub '" + scalingARN + "_${Open}'}"):                                                                                   "?",
	statement("Resource: !Sub '" + scalingARN + "'"):                                                                                                   "",
	statement("Condition: {ArnEquals: {aws:PrincipalArn: !Sub '" + scalingARN + "'}}"):                                                                 "",
	statement("Principal: {AWS: !Join ['', ['arn:aws:iam::', !Ref AWS::AccountId, ':role/aws-service-role/new.amazonaws.com/AWSServiceRoleForNew']]}"): "new!",
	statement("Principal: {AWS: !Sub '" + local + "aws-service-role/new.amazonaws.com/AWSServiceRoleForNew_X'}"):                                       "?",
	statement("Principal: {AWS: arn:aws:iam::111122223333:role/aws-service-role/ecs.amazonaws.com/AWSServiceRoleForECS}"):                              "ecs!",
	statement("Principal: {AWS: arn:aws:iam::444455556666:role/aws-service-role/ecs.amazonaws.com/AWSServiceRoleForECS}"):                              "",
	statement("Principal: {AWS: !Sub 'arn:aws:iam::${Open}:role/aws-service-role/ecs.amazonaws.com/AWSServiceRoleForECS'}"):                            "?",
	statement("Principal: {AWS: !Sub '" + local + "app'}"):                                                                                             "",
	`S3::BucketPolicy {PolicyDocument: !Sub '{"Statement": {"Principal": {"AWS": "` + scalingARN + `"}}}'}`:                                            "autoscaling!",
	"AutoScaling::AutoScalingGroup {ServiceLinkedRoleARN: !Sub '" + scalingARN + "_web'}":                                                              "autoscaling_web!",
	"Config::ConfigurationRecorder {RoleARN: !Sub '" + local + "aws-service-role/config.${AWS::URLSuffix}/AWSServiceRoleForConfig'}":                   "config!",
	"Lex::Bot {RoleArn: !Sub '" + local + "aws-service-role/lexv2.amazonaws.com/AWSServiceRoleForLexV2Bots_a_b'}":                                      "lexv2_a_b!",
	"Lambda::Function {Environment: {Variables: {Role: !Sub '" + scalingARN + "'}}}":                                                                   "",
}

func TestNeeds(t *testing.T) {
	for resource, want := range needCases {
		s := parseStack(t, "R "+resource, "Stream KinesisFirehose::DeliveryStream",
			"Old AutoScaling::LaunchConfiguration {SpotPrice: 1}",
			"Spot EC2::LaunchTemplate {LaunchTemplateData: {InstanceMarketOptions: {MarketType: spot}}}")
		s.Account = "111122223333"
		report := New(s).Report(s)

		var got []string
		for _, need := range report.Needs {
			if need.Uses[0].Resource.ID != "R" {
				continue
			}
			name := strings.TrimSuffix(strings.TrimSuffix(need.Service, ".amazonaws.com")+"_"+need.Suffix, "_")
			got = append(got, name+map[Level]string{Required: "!", Likely: "~"}[need.Uses[0].Level])
		}
		for range report.Notes {
			got = append(got, "?")
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s\nneeds %q, want %q", resource, got, want)
		}
	}
}

func TestGlobals(t *testing.T) {
	parsed, err := template.Read(strings.NewReader(`
Globals: {HttpApi: {Domain: {DomainName: a}}}
Resources:
  Api: {Type: AWS::Serverless::HttpApi}
  Function: {Type: AWS::Serverless::Function, Properties: {Events: {A: {Type: HttpApi}}}}
`))
	if err != nil {
		t.Fatal(err)
	}
	if needs := checkAll(&stack.Stack{Template: parsed})[0].Needs; len(needs) != 1 || len(needs[0].Uses) != 2 {
		t.Errorf("needs = %+v, want one with two uses", needs)
	}
}

func TestTriggersNameKnownServices(t *testing.T) {
	for resourceType, triggers := range triggersByType() {
		for _, trigger := range triggers {
			if !role.Seen(trigger.service) {
				t.Errorf("%s: the catalogue lacks %s", resourceType, trigger.service)
			}
		}
	}
}
