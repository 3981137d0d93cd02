package main

import (
	"fmt"
	"strings"
)

// shape is an input of any size: a head, then a body many times, then a tail. In
// the body, # is its number and @ is the number before.
type shape struct{ name, head, body, tail string }

func (s shape) text(size int) []byte {
	text := []byte(s.head)
	for i := 1; len(text) < size-2*len(s.body)-len(s.tail); i++ {
		text = append(text, strings.ReplaceAll(strings.ReplaceAll(s.body, "#", fmt.Sprint(i)), "@", fmt.Sprint(i-1))...)
	}
	return append(text, s.tail...)
}

// numbered joins n copies of text, with a number for every #.
func numbered(n int, text string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = strings.ReplaceAll(text, "#", fmt.Sprint(i))
	}
	return strings.Join(items, ",")
}

var ordinary = []shape{
	{"ordinary YAML", `Resources:
  Roles:
    Type: Custom::ServiceLinkedRoles
    Properties:
      AWSServiceNames: [ecs.amazonaws.com]
`, `  Cluster#:
    Type: AWS::ECS::Cluster
    DependsOn: Roles
    Properties:
      ClusterName: !Sub ${AWS::StackName}-cluster-#
  TaskRole#:
    Type: AWS::IAM::Role
    Properties:
      RoleName: !Sub ${AWS::StackName}-task-#
      Policies:
        - PolicyName: tasks
          PolicyDocument:
            Statement:
              - Effect: Allow
                Action: ecs:DescribeClusters
                Resource: !GetAtt Cluster#.Arn
`, ""},
	{"ordinary JSON", `{"Resources": {
  "Roles": {"Type": "Custom::ServiceLinkedRoles", "Properties": {"AWSServiceNames": ["ecs.amazonaws.com"]}}`, `,
  "Cluster#": {
    "Type": "AWS::ECS::Cluster",
    "DependsOn": "Roles",
    "Properties": {"ClusterName": {"Fn::Sub": "${AWS::StackName}-cluster-#"}}
  },
  "TaskRole#": {
    "Type": "AWS::IAM::Role",
    "Properties": {
      "RoleName": {"Fn::Sub": "${AWS::StackName}-task-#"},
      "Policies": [{"PolicyName": "tasks", "PolicyDocument": {"Statement": [
        {"Effect": "Allow", "Action": "ecs:DescribeClusters", "Resource": {"Fn::GetAtt": ["Cluster#", "Arn"]}}
      ]}}]
    }
  }`, "}}"},
}

var (
	parameters = "Parameters: {" + numbered(3, "P#: {Type: String, AllowedValues: ["+numbered(60, "v#")+"]}") + "}\n"
	mappings   = "Mappings: {M: {" + numbered(60, "k#: {"+numbered(60, "k#: v#")+"}") + "}}\n"
	proofs     = "Conditions: {" + numbered(200, "C#: !Or ["+numbered(10, "!Not [!Condition C#]")+"]") + "}\n"
	linkedARN  = "'arn:aws:iam::${AWS::AccountId}:role/aws-service-role/autoscaling.amazonaws.com/AWSServiceRoleForAutoScaling_s#'"
)

const (
	resources    = "Resources:\n"
	first        = resources + " R0: {Type: AWS::ECS::Cluster}\n"
	scalingGroup = " G#: {Type: AWS::AutoScaling::AutoScalingGroup, Properties: {LaunchTemplate: {LaunchTemplateId: !Ref "
	grant        = "{Statement: [{Effect: Allow, Action: ['ec2:CreateFleet', 'lex:PutBot', 'iam:CreateServiceLinkedRole'], Resource: '*'}]}"
)

// hostile shapes each multiply one thing by another.
var hostile = []shape{
	{"a finding each", resources, " R#: {Type: AWS::EKS::Cluster}\n", ""},
	{"a finding each, with the macro", "Transform: EnsureServiceLinkedRoles\n" + resources, " R#: {Type: AWS::EKS::Cluster}\n", ""},
	{"a chain", first, " R#: {Type: AWS::ECS::Cluster, DependsOn: R@}\n", ""},
	{"a chain of conditions", first, " R#: {Type: AWS::ECS::Cluster, Condition: C#, DependsOn: R@}\n", ""},
	{"a chain of suffixed roles", first, " R#: {Type: AWS::KMS::Key, DependsOn: R@, Properties: {Principal: !Sub " + linkedARN + "}}\n", ""},
	{"conditional declarers", resources, " R#: {Type: AWS::ECS::Cluster}\n" +
		" D#: {Type: Custom::ServiceLinkedRole, Condition: C#, Properties: {AWSServiceName: ecs.amazonaws.com}}\n", ""},
	{"declarers that wait", first, " R#: {Type: AWS::ECS::Cluster, DependsOn: R@}\n" +
		" D#: {Type: AWS::IAM::ServiceLinkedRole, DependsOn: R#, Properties: {AWSServiceName: ecs.amazonaws.com}}\n", ""},
	{"conditions of conditions", resources + " R: {Type: AWS::ECS::Cluster, Condition: C900}\n" +
		" D: {Type: AWS::IAM::ServiceLinkedRole, Condition: C0, Properties: {AWSServiceName: ecs.amazonaws.com}}\nConditions:\n",
		" C#: !And [!Condition C@, !Condition C@]\n", ""},
	{"one name, many conditions", resources, " R#: {Type: AWS::IAM::Role, Condition: C#, Properties: {RoleName: a, Path: /p#/, " +
		"Principal: !Sub 'arn:aws:iam::${AWS::AccountId}:role/a'}}\n", ""},
	{"parameters in names", parameters + resources, " R#: {Type: AWS::IAM::Role, Properties: {RoleName: !Sub '${P0}', Path: !Sub '/${P1}/'}}\n", ""},
	{"parameters in principals", parameters + resources, " R#: {Type: Custom::ServiceLinkedRole, Properties: {AWSServiceName: !Ref P0, CustomSuffix: !Ref P1}}\n", ""},
	{"mappings in names", mappings + resources, " R#: {Type: AWS::IAM::Role, Properties: {RoleName: !FindInMap [M, !Ref A#, !Ref B]}}\n", ""},
	{"one long text", parameters + resources + " R: {Type: AWS::IAM::Role, Properties: {RoleName: !Sub '", "${P0}", "'}}"},
	{"aliases", "a: &a [" + numbered(200, linkedARN) + "]\n" + resources, " R#: {Type: AWS::KMS::Key, Properties: {Principal: *a}}\n", ""},
	{"loops", "Transform: AWS::LanguageExtensions\n" + resources, " Fn::ForEach::L#: [X, [" + numbered(10, "a#") + "], {'R#${X}': {Type: AWS::EKS::Cluster}}]\n", ""},
	{"policies of one role", resources + " R: {Type: AWS::IAM::Role}\n", " P#: {Type: AWS::IAM::Policy, Properties: {Roles: [!Ref R], PolicyDocument: " + grant + "}}\n", ""},
	{"custom resources", resources + " R: {Type: AWS::IAM::Role, Properties: {Policies: [{PolicyDocument: " + grant + "}]}}\n" +
		" F: {Type: AWS::Lambda::Function, Properties: {Role: !GetAtt R.Arn}}\n",
		" C#: {Type: Custom::X, Properties: {ServiceToken: !GetAtt F.Arn}}\n R#: {Type: AWS::ECS::Cluster, DependsOn: C#}\n", ""},
	{"a condition each", resources, " R#: {Type: AWS::EKS::Cluster, Condition: C#}\n", ""},
	{"a new condition each", resources, " R#: {Type: AWS::KMS::Key, Condition: C#, Properties: {KeyPolicy: {Statement: [{Effect: Allow, " +
		"Principal: {AWS: !If [D#, !Sub " + strings.Replace(linkedARN, "_s#", "", 1) + ", a]}}]}}}\n", ""},
	{"guards in one list", resources + " L: {Type: Custom::ServiceLinkedRoles, Properties: {AWSServiceNames: [" +
		numbered(1000, "!If [C#, eks.amazonaws.com, !Ref AWS::NoValue]") + "]}}\n", " R#: {Type: AWS::EKS::Cluster, Condition: D#, DependsOn: L}\n", ""},
	{"waits in branches", first + " L: {Type: Custom::ServiceLinkedRoles, Properties: {AWSServiceNames: [ecs.amazonaws.com]}}\n",
		" R#: {Type: AWS::ECS::Cluster, Condition: C#, Properties: {ClusterName: !If [D#, !Ref L, !Ref R@]}}\n", ""},
	{"one large resource in a branch", resources + " L: {Type: Custom::ServiceLinkedRoles, Properties: {AWSServiceNames: [ecs.amazonaws.com]}}\n" +
		" B: {Type: AWS::SNS::Topic, Properties: {A: !If [D, !Ref L, a], B: [" + numbered(10_000, "a") + "]}}\n",
		" R#: {Type: AWS::ECS::Cluster, Condition: C#}\n", ""},
	{"long proofs", proofs + resources, " R#: {Type: AWS::ECS::Cluster, Condition: C199}\n" +
		" D#: {Type: Custom::ServiceLinkedRole, Condition: C198, Properties: {AWSServiceName: ecs.amazonaws.com}}\n", ""},
	{"suffixed roles with conditions", resources, " R#: {Type: AWS::KMS::Key, Properties: {KeyPolicy: {Statement: [{Effect: Allow, " +
		"Principal: {AWS: !If [C#, !Sub " + linkedARN + ", a]}}]}}}\n", ""},
	{"suffixed roles to wait for", resources, " R#: {Type: AWS::AutoScaling::AutoScalingGroup, Properties: {ServiceLinkedRoleARN: !Sub " + linkedARN + "}}\n" +
		" D#: {Type: Custom::ServiceLinkedRole, Properties: {AWSServiceName: autoscaling.amazonaws.com, CustomSuffix: s#}}\n", ""},
	{"SAM with unknown names", first, " F#: {Type: AWS::Serverless::Function, Properties: {Role: !Ref X#}}\n" +
		" R#: {Type: AWS::ECS::Cluster, DependsOn: Y#}\n", ""},
	{"keys and launch templates", resources, " K#: {Type: AWS::KMS::Key}\n" +
		" A#: {Type: AWS::KMS::Alias, Properties: {AliasName: alias/a#, TargetKeyId: !Ref K#}}\n" +
		" L#: {Type: AWS::EC2::LaunchTemplate, Properties: {LaunchTemplateData: {BlockDeviceMappings: [{Ebs: {KmsKeyId: alias/a#}}]}}}\n" +
		" C#: {Type: Custom::X, Properties: {A: !Ref L#}}\n" + scalingGroup + "L#}}}\n", ""},
	{"groups of one launch template", resources + " K: {Type: AWS::KMS::Key, Properties: {KeyPolicy: {Statement: [" +
		numbered(300, "{Effect: Allow, Action: 'kms:*', Principal: {AWS: r#}}") + "]}}}\n" +
		" L: {Type: AWS::EC2::LaunchTemplate, Properties: {LaunchTemplateData: {BlockDeviceMappings: [" + numbered(300, "{Ebs: {KmsKeyId: !Ref K}}") + "]}}}\n",
		scalingGroup + "L}}}\n", ""},
	{"a blocked need each", resources + " N: {Type: AWS::IAM::ServiceLinkedRole, Condition: C, Properties: {AWSServiceName: eks.amazonaws.com}}\n",
		" R#: {Type: AWS::EKS::Cluster}\n", ""},
	{"a missing wait each", resources + " L: {Type: Custom::ServiceLinkedRoles, Properties: {AWSServiceNames: [eks.amazonaws.com]}}\n",
		" R#: {Type: AWS::EKS::Cluster}\n", ""},
	{"nested in itself", first, " R#: {Type: AWS::CloudFormation::Stack, Properties: {TemplateURL: input}}\n", ""},
	{"broken at the end", resources, " R#: {Type: AWS::ECS::Cluster}\n", " X: {Type: 'a\n"},
}

// terraformPlan is denser than a real plan, which repeats every value in other sections.
var terraformPlan = shape{"Terraform plan", `{"format_version":"1.2","terraform_version":"1.15.5","resource_changes":[{}`,
	planned("aws_iam_role", `"name":"r#","path":"/","assume_role_policy":"{\"Statement\":[{\"Effect\":\"Allow\",\"Principal\":{\"Service\":\"ecs.amazonaws.com\"}}]}"`) +
		planned("aws_iam_role_policy", `"role":"r#","policy":"{\"Statement\":[{\"Effect\":\"Allow\",\"Action\":[\"ec2:CreateFleet\"],\"Resource\":\"*\"}]}"`) +
		planned("aws_iam_role_policy_attachment", `"role":"r#","policy_arn":"arn:aws:iam::aws:policy/ReadOnlyAccess"`) +
		planned("aws_ecs_cluster", `"name":"c#"`) +
		planned("aws_subnet", `"cidr_block":"10.0.0.0/24"`),
	"]}"}

func planned(kind, arguments string) string {
	return `,{"address":"module.m[#].` + kind + `.this","module_address":"module.m[#]","mode":"managed","type":"` + kind + `","name":"this",` +
		`"provider_name":"registry.terraform.io/hashicorp/aws","change":{"actions":["create"],"before":null,` +
		`"after":{` + arguments + `,"tags":{"team":"platform"}},"after_unknown":{"arn":true,"id":true,"tags_all":true}}}`
}
