package check

import (
	"strings"
	"testing"
)

const (
	declareECS = "Ecs Custom::ServiceLinkedRole {AWSServiceName: ecs.amazonaws.com}"
	cluster    = "Cluster ECS::Cluster {}"
)

func findings(report Report) string {
	var all []string
	for _, f := range report.Findings {
		all = append(all, f.Rule+" "+f.Resource)
	}
	return strings.Join(all, ", ")
}

func grant(action, arn string) string {
	return "R IAM::ManagedPolicy {PolicyDocument: {Statement: [{Effect: Allow, Action: '" + action + "', Resource: !Sub '" + arn + "'}]}}"
}

func nodeRole(name string) string { return "R EKS::Nodegroup {NodeRole: !Sub '" + local + name + "'}" }

func TestRules(t *testing.T) {
	type resources = []string
	for name, tc := range map[string]struct {
		resources  resources
		want, says string
	}{
		"undeclared":         {resources{cluster}, "undeclared-role Cluster", "Unable to assume the service linked role"},
		"only automatic":     {resources{"Db RDS::DBInstance"}, "", ""},
		"unordered":          {resources{declareECS, cluster}, "unordered-role Cluster", "does not wait for Ecs"},
		"ordered":            {resources{declareECS, cluster + ", DependsOn: Ecs"}, "", ""},
		"ordered indirectly": {resources{declareECS, cluster + ", DependsOn: [Ecs]", "S ECS::Service {Cluster: !Ref Cluster}"}, "", ""},
		"in a renamed list":  {resources{"L Custom::Roles {AWSServiceNames: [' ecs.amazonaws.com']}", cluster + ", DependsOn: L"}, "", ""},
		"maybe declared":     {resources{"L Custom::Roles {AWSServiceNames: !Ref Open}", cluster}, "", ""},
		"plain for suffixed": {
			resources{"A Custom::R {AWSServiceName: autoscaling.amazonaws.com}", "K " + statement("Principal: {AWS: !Sub '"+scalingARN+"_web'}") + ", DependsOn: A"},
			"undeclared-role K", "with suffix web",
		},
		"suffixed for plain": {
			resources{"A Custom::R {AWSServiceName: autoscaling.amazonaws.com, CustomSuffix: web}", "G AutoScaling::AutoScalingGroup {}, DependsOn: A"},
			"undeclared-role G", "",
		},
		"one open suffix in both": {
			resources{"A Custom::R {AWSServiceName: autoscaling.amazonaws.com, CustomSuffix: !Ref Open}", "K " + statement("Principal: {AWS: !Sub '"+scalingARN+"_${Open}'}")},
			"unordered-role K", "",
		},
		"suppressed":       {resources{cluster + ", Metadata: {ensure-slr: {ignore: [{rule: undeclared-role, reason: made elsewhere}]}}"}, "", ""},
		"without a reason": {resources{cluster + ", Metadata: {ensure-slr: {ignore: [{rule: undeclared-role}]}}"}, "undeclared-role Cluster", ""},

		"native":             {resources{"N IAM::ServiceLinkedRole {AWSServiceName: ecs.amazonaws.com}"}, "native-role N", "docs/migration.md"},
		"native with suffix": {resources{"N IAM::ServiceLinkedRole {AWSServiceName: autoscaling.amazonaws.com, CustomSuffix: !Ref Open}"}, "", ""},

		"policy by name":     {resources{"P IAM::Policy {Roles: [app, AWSServiceRoleForECS]}"}, "protected-role P", "protected role"},
		"policy on SSO":      {resources{"P IAM::RolePolicy {RoleName: !Sub 'AWSReservedSSO_Admin_${Open}'}"}, "protected-role P", "permission set"},
		"profile by Ref":     {resources{declareECS, "P IAM::InstanceProfile {Roles: [!Ref Ecs]}"}, "protected-role P", "the role of Ecs"},
		"policy by GetAtt":   {resources{declareECS, "P IAM::ManagedPolicy {Roles: [!GetAtt Ecs.RoleName]}"}, "protected-role P", ""},
		"policy by ARN part": {resources{declareECS, "P IAM::Policy {Roles: [!Select [1, !Split [/, !GetAtt Ecs.Arn]]]}"}, "protected-role P", ""},
		"ordinary policy":    {resources{declareECS, "A IAM::Role", "P IAM::Policy {Roles: [!Ref A, !Ref Open, !Sub 'for-${Ecs}']}"}, "", ""},
		"reserved name":      {resources{"A IAM::Role {RoleName: AWSServiceRoleForApp}"}, "protected-role A", "name"},
		"reserved path":      {resources{"A IAM::Role {Path: /aws-service-role/app/}"}, "protected-role A", "path"},
		"ordinary path":      {resources{"A IAM::Role {Path: /service-role/}"}, "", ""},

		"same name": {resources{"A IAM::Role {RoleName: app, Path: /a/}", "B IAM::Role {RoleName: APP, Path: /b/}"}, "duplicate-role-name B", "to APP-80adb18c"},
		"same long name": {
			resources{"A IAM::Role {RoleName: " + strings.Repeat("a", 64) + "}", "B IAM::Role {Path: /b/, RoleName: " + strings.Repeat("a", 64) + "}"},
			"duplicate-role-name B", "to " + strings.Repeat("a", 55) + "-80adb18c",
		},
		"same pattern":     {resources{"A IAM::Role {RoleName: !Sub '${Env}-x'}", "B IAM::Role {RoleName: !Sub '${Env}-x'}"}, "duplicate-role-name B", ""},
		"same condition":   {resources{"A IAM::Role {RoleName: x}, Condition: C", "B IAM::Role {RoleName: x}, Condition: C"}, "duplicate-role-name B", ""},
		"other conditions": {resources{"A IAM::Role {RoleName: x}, Condition: C", "B IAM::Role {RoleName: x}, Condition: D"}, "", ""},
		"swapped names":    {resources{"A IAM::Role {RoleName: !If [C, x, y]}", "B IAM::Role {RoleName: !If [C, y, x]}"}, "", ""},
		"unknown names":    {resources{"A IAM::Role {RoleName: !ImportValue a}", "B IAM::Role {RoleName: !ImportValue b}"}, "", ""},
		"generated names":  {resources{"A IAM::Role", "B IAM::Role"}, "", ""},

		"dropped path":         {resources{grant("iam:PassRole", local+"AWSServiceRoleForECS")}, "role-path R", "role/aws-service-role/ecs.amazonaws.com/AWSServiceRoleForECS"},
		"misstated path":       {resources{grant("iam:PassRole", local+"aws-service-role/eks.amazonaws.com/AWSServiceRoleForECS")}, "role-path R", ""},
		"uncatalogued role":    {resources{grant("iam:PassRole", local+"AWSServiceRoleForNew")}, "role-path R", "<principal>"},
		"GetRole grant":        {resources{grant("iam:Get*", local+"AWSServiceRoleForECS")}, "", ""},
		"wildcard path":        {resources{grant("iam:PassRole", local+"*/AWSServiceRoleForECS")}, "", ""},
		"China's path":         {resources{grant("iam:PassRole", local+"aws-service-role/ecs.amazonaws.com.cn/AWSServiceRoleForECS")}, "", ""},
		"declared role's name": {resources{declareECS, nodeRole("${Ecs}")}, "role-path R", "aws-service-role/ecs.amazonaws.com/${Ecs}"},
		"ArnWithoutPath":       {resources{declareECS, "K " + statement("Principal: {AWS: !GetAtt Ecs.ArnWithoutPath}")}, "role-path K", "Use Ecs.Arn"},
		"aws-auth":             {resources{declareECS, "M Custom::Manifest {RoleArn: !GetAtt Ecs.ArnWithoutPath}"}, "", ""},
		"own role by Ref":      {resources{"A IAM::Role {Path: /team/}", nodeRole("${A}")}, "role-path R", "!GetAtt A.Arn"},
		"own role by name":     {resources{"A IAM::Role {RoleName: node}", nodeRole("team/node")}, "role-path R", "role/node"},
		"SAM's own role":       {resources{"F Serverless::Function {RolePath: /team/}", nodeRole("${FRole}")}, "role-path R", "FRole.Arn"},
		"right path":           {resources{"A IAM::Role {Path: !Sub '/${Env}/'}", nodeRole("${Env}/${A}")}, "", ""},
		"unknown path":         {resources{"A IAM::Role {Path: !Ref Open}", nodeRole("${A}")}, "", ""},
		"a stand-in role":      {resources{"A IAM::Role {RoleName: node, Path: /a/}, Condition: C", nodeRole("node")}, "", ""},
		"another account's":    {resources{"A IAM::Role {RoleName: node, Path: /a/}", "R EKS::Nodegroup {NodeRole: arn:aws:iam::444455556666:role/node}"}, "", ""},

		"near miss":   {resources{"A Custom::R {AWSServiceName: OpenSearch.amazonaws.com}"}, "unknown-service A", "Use opensearchservice.amazonaws.com"},
		"in a list":   {resources{"A Custom::R {AWSServiceNames: [spot.amazonaws.com, ecs]}"}, "unknown-service A", "Use ecs.amazonaws.com"},
		"new service": {resources{"A Custom::R {AWSServiceNames: [novelty.amazonaws.com, !Sub 'ecs.${Open}']}"}, "", ""},
		"URL suffix":  {resources{"A Custom::R {AWSServiceName: !Sub 'ecs.${AWS::URLSuffix}'}"}, "unknown-service A", "Use ecs.amazonaws.com"},

		"suffix refused":  {resources{"A Custom::R {AWSServiceName: es.amazonaws.com, CustomSuffix: a}"}, "suffix-refused A", "not allowed for es.amazonaws.com"},
		"suffix unknown":  {resources{"A Custom::R {AWSServiceName: spot.amazonaws.com, CustomSuffix: a}"}, "", ""},
		"suffix is open":  {resources{"A Custom::R {AWSServiceName: es.amazonaws.com, CustomSuffix: !Ref Open}"}, "", ""},
		"suffix is other": {resources{"A Custom::R {AWSServiceName: !If [C, es.amazonaws.com, lexv2.amazonaws.com], CustomSuffix: !If [D, '', a]}"}, "", ""},
	} {
		t.Run(name, func(t *testing.T) {
			report := checkAll(stack(t, tc.resources...))[0]
			if got := findings(report); got != tc.want {
				t.Fatalf("findings %q, want %q: %+v", got, tc.want, report.Findings)
			}
			if tc.says != "" && !strings.Contains(report.Findings[0].Message(), tc.says) {
				t.Errorf("%q is not in %q", tc.says, report.Findings[0].Message())
			}
		})
	}
}

func TestSeveralStacks(t *testing.T) {
	const (
		named  = "A IAM::Role {RoleName: app}"
		nested = "N CloudFormation::Stack {}"
	)
	nest := func(a, b *Stack) { a.Nested = map[string]*Stack{"N": b} }
	accounts := func(first, second string) func(a, b *Stack) {
		return func(a, b *Stack) { a.Account, b.Account, b.After = first, second, []*Stack{a} }
	}
	for name, tc := range map[string]struct {
		first, second []string
		relate        func(a, b *Stack)
		want          string
	}{
		"names, one account":      {[]string{named}, []string{named}, accounts("1", "1"), "|duplicate-role-name A"},
		"names, two accounts":     {[]string{named}, []string{named}, accounts("1", "2"), "|"},
		"names, unknown accounts": {[]string{named}, []string{named}, accounts("", ""), "|"},
		"names, conditional":      {[]string{named + ", Condition: C"}, []string{named}, accounts("1", "1"), "|"},
		"names, by stack":         {[]string{"A IAM::Role {RoleName: !Ref AWS::StackName}"}, []string{"A IAM::Role {RoleName: !Ref AWS::StackName}"}, accounts("1", "1"), "|"},
		"names, nested":           {[]string{named, nested}, []string{named}, nest, "|duplicate-role-name A"},
		"earlier stack":           {[]string{declareECS}, []string{cluster}, accounts("", ""), "|"},
		"earlier, other account":  {[]string{declareECS}, []string{cluster}, accounts("1", "2"), "|undeclared-role Cluster"},
		"parent, ordered":         {[]string{declareECS, nested + ", DependsOn: Ecs"}, []string{cluster}, nest, "|"},
		"parent, unordered":       {[]string{declareECS, nested}, []string{cluster}, nest, "|undeclared-role Cluster"},
		"child, ordered":          {[]string{nested, cluster + ", DependsOn: N"}, []string{declareECS}, nest, "|"},
		"child, unordered":        {[]string{nested, cluster}, []string{declareECS}, nest, "unordered-role Cluster|"},
		"nested in each other":    {[]string{nested}, []string{nested, cluster}, func(a, b *Stack) { nest(a, b); nest(b, a) }, "|undeclared-role Cluster"},
	} {
		t.Run(name, func(t *testing.T) {
			a, b := stack(t, tc.first...), stack(t, tc.second...)
			tc.relate(a, b)
			reports := checkAll(a, b)
			if got := findings(reports[0]) + "|" + findings(reports[1]); got != tc.want {
				t.Errorf("findings %q, want %q", got, tc.want)
			}
		})
	}
}
