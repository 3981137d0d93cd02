package check

import "slices"

// Rule is a kind of finding. Its name is part of the public interface.
type Rule struct {
	Name, Summary string
	Help          string // why it matters, and what to do
	check         func(*subject, []Need) []Finding
}

// The names of the rules.
const (
	RuleUndeclared     = "undeclared-role"
	RuleUnordered      = "unordered-role"
	ruleNative         = "native-role"
	ruleProtected      = "protected-role"
	ruleDuplicateName  = "duplicate-role-name"
	rulePath           = "role-path"
	ruleUnknownService = "unknown-service"
	ruleSuffixRefused  = "suffix-refused"
	ruleBadProperty    = "bad-property"
)

// Rules lists every rule.
var Rules = []Rule{
	undeclaredRole, unorderedRole, nativeRole, protectedRole, duplicateRoleName, rolePath, unknownService, suffixRefused, badProperty,
}

// ruleNames stands apart from Rules, since the rules themselves read suppressions.
var ruleNames = []string{
	RuleUndeclared, RuleUnordered, ruleNative, ruleProtected, ruleDuplicateName, rulePath, ruleUnknownService, ruleSuffixRefused, ruleBadProperty,
}

// RuleNames returns the name of every rule.
func RuleNames() []string { return slices.Clone(ruleNames) }
