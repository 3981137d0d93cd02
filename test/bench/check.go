package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/ensureslr/ensure-slr/internal/testbed"
)

// A template is a head, then a body repeated with its number for every #, then a tail.
var templates = []struct{ format, head, body, tail string }{
	{"YAML", `Resources:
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
	{"JSON", `{"Resources": {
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

func check() error {
	slr, err := testbed.Build("cmd/slr")
	if err != nil {
		return err
	}
	path := filepath.Join(testbed.Root(), "build", "bench.template")
	for _, t := range templates {
		for _, megabytes := range []int{1, 10} {
			source := []byte(t.head)
			for i := 0; len(source) < megabytes*1_000_000-2*len(t.body); i++ {
				source = append(source, strings.ReplaceAll(t.body, "#", fmt.Sprint(i))...)
			}
			if err := os.WriteFile(path, append(source, t.tail...), 0o644); err != nil {
				return err
			}
			m, err := alternate(11, timed(nil, slr, "check", path))
			if err != nil {
				return err
			}
			fmt.Printf("  %2d MB of %s %5d ms\n", megabytes, t.format, m[0].took.Milliseconds())
		}
	}
	return nil
}
