package explain

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/ensureslr/ensure-slr/internal/table"
)

const domain = "amazonaws.com"

// Cause is what an error from AWS means.
type Cause string

// These causes are cured by ensuring the role.
const (
	Missing Cause = "missing" // the role does not exist, or is too new
	Denied  Cause = "denied"  // AWS tried to create the role, and the caller may not
	Hidden  Cause = "hidden"  // the role may be missing, but the message has other causes too
	Unclear Cause = "unclear" // the table lacks the message, but it speaks of a service-linked role
)

// Lacking reports whether ensuring the role is the cure.
func (c Cause) Lacking() bool { return c == Missing || c == Denied || c == Hidden || c == Unclear }

// These causes each have their own cure.
const (
	BadPrincipal   Cause = "principal"       // a policy names a role that IAM cannot find
	Taken          Cause = "taken"           // something tried to create a role that exists
	Protected      Cause = "protected"       // something tried to change a role that only AWS can
	Reserved       Cause = "reserved"        // an ordinary role has a reserved name or path
	LinkedPolicy   Cause = "linked-policy"   // an ordinary role has a linked role's managed policy
	AccessEntry    Cause = "access-entry"    // an EKS access entry names a linked role
	ECSRole        Cause = "ecs-role"        // an ECS service that must use its linked role names another
	UnknownService Cause = "unknown-service" // IAM has no role for the principal
	BadSuffix      Cause = "suffix"          // the service takes no custom suffix
	NoProvider     Cause = "no-provider"     // the region lacks the provider
)

// symptom is a row of errors.tsv.
type symptom struct {
	cause    Cause
	text     string
	services []string // none if the text may be about any
}

//go:embed errors.tsv
var errorData string

var symptoms = sync.OnceValue(func() []symptom {
	var all []symptom
	for field := range table.Rows(errorData) {
		s := symptom{cause: Cause(field[0]), text: field[1]}
		for short := range strings.FieldsSeq(strings.TrimPrefix(field[2], "-")) {
			s.services = append(s.services, short+"."+domain)
		}
		all = append(all, s)
	}
	return all
})

// ErrorWithout returns a fragment of what users have seen AWS say when a
// service's role is missing, or "" if there is no report.
func ErrorWithout(service string) string {
	for _, s := range symptoms() {
		if s.cause.Lacking() && slices.Contains(s.services, service) {
			return s.text
		}
	}
	return ""
}
