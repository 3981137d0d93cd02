package main

import (
	"fmt"
	"strings"
)

// layout links n copies of a template, whose Resources section comes last.
type layout struct {
	name  string
	n     int
	links func(files map[string]string, n int)
}

var layouts = []layout{
	{"one parent", 1000, func(files map[string]string, n int) {
		for i := 1; i < n; i++ {
			files[fileName(0)] += nestedStack(i)
		}
	}},
	{"a nested chain", 1000, func(files map[string]string, n int) {
		for i := 1; i < n; i++ {
			files[fileName(i-1)] += nestedStack(i)
		}
	}},
	{"an assembly's chain", 1000, func(files map[string]string, n int) {
		artifacts := make([]string, n)
		for i := range artifacts {
			artifacts[i] = fmt.Sprintf(`"S%d": {"dependencies": ["S%d"], "properties": {"templateFile": %q}}`, i, i-1, fileName(i))
		}
		files["manifest.json"] = `{"artifacts": {` + strings.Join(artifacts, ",") + "}}"
	}},
	{"beside native roles", 4000, func(files map[string]string, n int) {
		for i := 0; i < n; i += 2 {
			files[fileName(i)] += " N: {Type: AWS::IAM::ServiceLinkedRole, Properties: {AWSServiceName: ecs.amazonaws.com}}\n"
		}
	}},
}

// members are the templates that are linked. In each, # is its number.
var members = []struct{ name, text string }{
	{"one role", first},
	{"the macro", "Transform: EnsureServiceLinkedRoles\n" + first},
	{"a condition", resources + " R: {Type: AWS::ECS::Cluster, Condition: C}\n"},
	{"a role each", resources + " R: {Type: AWS::AutoScaling::AutoScalingGroup, Properties: {ServiceLinkedRoleARN: !Sub " + linkedARN + "}}\n"},
}

func fileName(i int) string { return fmt.Sprintf("%d.yaml", i) }

func nestedStack(i int) string {
	return fmt.Sprintf(" S%d: {Type: AWS::CloudFormation::Stack, Properties: {TemplateURL: %s}}\n", i, fileName(i))
}

// linked measures many small templates that affect each other, and a quarter as many.
func (c checker) linked() error {
	for _, l := range layouts {
		for _, member := range members {
			fmt.Printf("  %-32s", l.name+", "+member.name)
			for _, n := range []int{l.n / 4, l.n} {
				figures, err := c.checkAndFix(l.files(member.text, n))
				if err != nil {
					return err
				}
				fmt.Printf(" | %4d: %s", n, figures)
			}
			fmt.Println()
		}
	}
	return nil
}

func (l layout) files(text string, n int) map[string]string {
	files := map[string]string{}
	for i := range n {
		files[fileName(i)] = strings.ReplaceAll(text, "#", fmt.Sprint(i))
	}
	l.links(files, n)
	return files
}

func (c checker) checkAndFix(files map[string]string) (string, error) {
	dir, err := c.writeFolder(files)
	if err != nil {
		return "", err
	}
	checked, err := c.measure("check", dir)
	if err != nil {
		return "", err
	}
	fixed, err := c.measure("fix", "--diff", dir)
	return "check " + checked + ", fix " + fixed, err
}
