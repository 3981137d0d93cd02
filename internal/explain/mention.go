package explain

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/ensureslr/ensure-slr/internal/role"
)

var (
	roleMention = lazyRegexp(`(assumed-role/)?(?:` + role.PathPrefix + `([\w.-]+)/)?(` + role.NamePrefix + `[\w-]+)|` + role.PathPrefix + `([\w.-]+)/`)
	// As the Java and Go SDKs and CloudFormation name the service that answered.
	senderMention  = lazyRegexp(`(?:Service: |operation error |AWS::)([\w ]+)[;,:]|([\w.-]+\.amazonaws\.com)`)
	refusalMention = lazyRegexp(`(?i)template\s+for\s+([\w.-]*\w)`)
)

// lazyRegexp compiles a pattern on first use, so that the function's cold start does not pay for it.
func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// namedRoles returns the roles whose names or ARNs are in a text, except a role that made the call.
func namedRoles(text string) []role.Spec {
	var specs []role.Spec
	for _, m := range roleMention().FindAllStringSubmatch(text, -1) {
		caller, inPath, name := m[1] != "", m[2]+m[4], m[3]
		spec, known := role.Named(name)
		if !known {
			spec = role.Spec{Service: inPath}
		}
		if !caller && spec.Validate() == nil && !slices.Contains(specs, spec) {
			specs = append(specs, spec)
		}
	}
	return specs
}

// senders remembers the principals of each service that a log has named.
type senders map[string][]string

// of returns the principals of the service that a message came from.
func (s senders) of(text string) []string {
	var services []string
	for _, m := range senderMention().FindAllStringSubmatch(text, -1) {
		name := m[1] + m[2]
		if _, ok := s[name]; !ok {
			s[name] = principalsOf(name)
		}
		services = append(services, s[name]...)
	}
	slices.Sort(services)
	return slices.Compact(services)
}

// principalsOf returns all of a service's principals: an error from EKS may be
// about eks, eks-fargate or eks-nodegroup.
func principalsOf(name string) []string {
	main, ok := role.Expand(name)
	if !ok {
		return nil
	}
	services, short := []string{main}, strings.TrimSuffix(main, "."+domain)
	for _, e := range role.Catalogue() {
		words := strings.FieldsFunc(e.Service, func(r rune) bool { return r == '.' || r == '-' })
		if e.InAdvance && slices.Contains(words, short) {
			services = append(services, e.Service)
		}
	}
	return services
}

// refusedPrincipal returns the principal for which IAM "cannot find a template".
func refusedPrincipal(text string) []role.Spec {
	if m := refusalMention().FindStringSubmatch(text); m != nil {
		return []role.Spec{{Service: m[1]}}
	}
	return nil
}
