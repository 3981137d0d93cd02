package explain

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/ensureslr/ensure-slr/internal/role"
)

// linkedRoleMentions are the words by which a message speaks of a service-linked
// role. The first is in both a role's name and its path.
var linkedRoleMentions = []string{"AWS service role", "service-linked role"}

const namePattern = role.NamePrefix + `[\w-]+`

var (
	roleName = lazyRegexp(namePattern)
	// A role's path, its name, or both. A caller's ARN has "assumed-role/" in place of the path.
	pathOrName = lazyRegexp(`assumed-role/[\w-]+|` + role.PathPrefix + `([\w.-]+)/(` + namePattern + `)?|(` + namePattern + `)`)
	callerName = lazyRegexp(`assumed-role/(` + namePattern + `)`)
	// How ensure-slr speaks of a role whose name it does not have, in an error or in its log.
	roleForService  = lazyRegexp(`(?:the role for |"service": ?")([\w.-]+\.amazonaws\.com)(?: with suffix ([\w-]+))?`)
	ordinaryRoleARN = lazyRegexp(`(?i)\brole:? arn:[\w-]+:iam::\w*:role/`)
	unknownService  = lazyRegexp(`(?i)template\s+for\s+([\w.-]*\w)|(?:^|: )([\w.-]+)\s+is not a valid AWS service name`)
)

// lazyRegexp compiles a pattern on first use, so that the function's cold start does not pay for it.
func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// namedRoles returns the roles that a text names, each once. A role that made the call is not among them.
func namedRoles(text string) []role.Spec {
	var specs []role.Spec
	seen := map[role.Spec]bool{}
	add := func(spec role.Spec) {
		if spec.Service != "" && !seen[spec] && spec.Validate() == nil {
			seen[spec] = true
			specs = append(specs, spec)
		}
	}
	for _, match := range pathOrName().FindAllStringSubmatch(text, -1) {
		spec, known := role.Named(match[2] + match[3])
		if !known {
			spec = role.Spec{Service: match[1]}
		}
		add(spec)
	}
	for _, match := range roleForService().FindAllStringSubmatch(text, -1) {
		add(role.Spec{Service: match[1], Suffix: match[2]})
	}
	return specs
}

// callingRole returns the service-linked role that made a call, if the catalogue has its name.
func callingRole(text string) []role.Spec {
	match := callerName().FindStringSubmatch(text)
	if match == nil {
		return nil
	}
	return namedRoles(match[1])
}

// refusedPrincipal returns the principal that IAM says it has no role for.
func refusedPrincipal(text string) []role.Spec {
	match := unknownService().FindStringSubmatch(text)
	if match == nil {
		return nil
	}
	return []role.Spec{{Service: match[1] + match[2]}}
}

// isAboutOrdinaryRole reports whether a message gives a role's ARN and never speaks of a service-linked role.
func isAboutOrdinaryRole(text string) bool {
	letters := lettersOf(text)
	speaksOfLinkedRole := slices.ContainsFunc(linkedRoleMentions, func(mention string) bool {
		return strings.Contains(letters, lettersOf(mention))
	})
	return !speaksOfLinkedRole && ordinaryRoleARN().MatchString(text)
}
