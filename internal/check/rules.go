package check

// Rule is a kind of finding. Its name is part of the public interface.
type Rule struct {
	Name, Summary string
	check         func(*subject)
}

// The rules that other packages single out.
const (
	RuleUndeclared = "undeclared-role"
	RuleUnordered  = "unordered-role"
)

// Rules lists every rule.
var Rules = []Rule{
	{RuleUndeclared, "A resource requires a service-linked role that is not declared", undeclaredRole},
	{RuleUnordered, "A resource does not depend on the service-linked role that it requires", unorderedRole},
	{"native-role", "AWS::IAM::ServiceLinkedRole without a suffix fails wherever the role exists", nativeRole},
	{"protected-role", "Only AWS can create or change this role", protectedRole},
	{"duplicate-role-name", "Two roles in one account have the same name", duplicateRoleName},
	{"role-path", "An ARN drops or misstates a role's path", rolePath},
	{"unknown-service", "A declared principal is a near miss of a real one", unknownService},
	{"suffix-refused", "The service's role takes no custom suffix", suffixRefused},
}

// RuleNames returns the name of every rule.
func RuleNames() []string {
	var names []string
	for _, rule := range Rules {
		names = append(names, rule.Name)
	}
	return names
}
