package role

import (
	"regexp"
	"strings"
)

// IAM Identity Center keeps its roles under these prefixes.
const (
	ssoNamePrefix      = "AWSReservedSSO_"
	reservedPathPrefix = "/aws-reserved/"
)

// A field is plain text or a ${placeholder}, which may itself hold colons.
var arnPattern = regexp.MustCompile(`^arn:((?:\$\{[^}]*\}|[^:])+):iam::((?:\$\{[^}]*\}|[^:])*):role(/(?:\S*/)?)([^/\s]+)$`)

// ARN is the ARN of any IAM role, in its parts.
type ARN struct {
	Partition, Account, Path, Name string
}

// ParseARN splits a role's ARN. Any part may hold ${placeholders}.
func ParseARN(text string) (ARN, bool) {
	m := arnPattern.FindStringSubmatch(text)
	if m == nil {
		return ARN{}, false
	}
	return ARN{Partition: m[1], Account: m[2], Path: m[3], Name: m[4]}, true
}

// String joins the parts.
func (a ARN) String() string {
	return "arn:" + a.Partition + ":iam::" + a.Account + ":role" + a.Path + a.Name
}

// WithPath returns the ARN under another path.
func (a ARN) WithPath(path string) ARN {
	a.Path = path
	return a
}

// ProtectedName reports whether only AWS can create or change a role so named.
func ProtectedName(name string) bool {
	return strings.HasPrefix(name, NamePrefix) || strings.HasPrefix(name, ssoNamePrefix)
}

// ProtectedPath reports whether only AWS can create or change a role under path.
func ProtectedPath(path string) bool {
	return strings.HasPrefix(path, PathPrefix) || strings.HasPrefix(path, reservedPathPrefix)
}
