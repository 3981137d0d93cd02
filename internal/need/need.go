// Package need finds which service-linked roles templates need, why, and what
// declares them. It also reads our metadata and the macro's options. It judges
// nothing, and nothing that it returns is changed afterwards.
package need

import (
	"slices"

	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// Need is a role that a stack needs. Its suffix may hold placeholders.
type Need struct {
	role.Spec
	Level Level // the highest of its uses
	// Uses are in the order of their resources. A role that the user includes may
	// have none.
	Uses []Use
	// Included is true if the user asks for the role and nothing declares it.
	Included bool
	// Conflict names a resource that may create the role, and would fail or lose its
	// claim if the role had been ensured first.
	Conflict string
	// MaybeDeclaredBy is a resource that may or may not declare the role.
	MaybeDeclaredBy *template.Resource
}

// Declared reports whether something declares the role for every use.
func (n Need) Declared() bool {
	return !n.Included && !slices.ContainsFunc(n.Uses, func(u Use) bool { return !u.Declared })
}

// Reason says why the role is needed, by the first of its strongest uses.
func (n Need) Reason() string {
	if len(n.Uses) == 0 {
		return "it is in Include"
	}
	strongest := slices.MaxFunc(n.Uses, func(a, b Use) int { return int(a.Cause - b.Cause) })
	return strongest.Resource.Label() + ": " + strongest.Why
}

// Use is one resource's need of a role.
type Use struct {
	Resource *template.Resource
	Cause    Cause  // the strongest of its cases
	Why      string // such as "may call ec2:CreateFleet"
	// Error is what AWS says without the role, if it is not the service's usual message.
	Error string
	// Cases say at which deploys the resource needs the role.
	Cases []Case

	// Wanted is true if the role should be ensured for the resource, by its level,
	// the options and the suppressions.
	Wanted bool
	// Unmet are the cases in which the resource does not wait for the role.
	Unmet []Case
	// Ordered is true if the resource waits for the role, or the user says that it
	// need not.
	Ordered bool
	// Declared is true if the resource waits for the role, or could.
	Declared bool
	// Candidates declare the role, and the resource could wait for any of them.
	// There are none if it is Ordered.
	Candidates []*template.Resource
}

// Open reports whether something remains to be done for the use.
func (u Use) Open() bool { return u.Wanted && (!u.Declared || !u.Ordered) }

// Case is a kind of deploy at which a resource exists and needs a role.
type Case struct {
	When  template.Assumptions
	Cause Cause
	// Sure is true if the user named the need, or if AWS surely refuses the
	// resource without the role whenever the assumptions hold.
	Sure bool
}

// Cause is why a role should exist beforehand. The strongest comes last.
type Cause int

// The causes.
const (
	CallerCreates Cause = iota // at run time, an identity of the template has AWS create it
	AWSCreates                 // AWS creates it if the deployer may
	Probable                   // something will probably use it, and not create it
	FirstUseFails              // AWS creates it, but the first deploy is reported to fail
	NeverCreated               // AWS does not create it
	Named                      // the user says so in the resource's metadata
)

// Level is how users are told of a [Cause].
type Level string

// The levels. docs/check.md explains them.
const (
	Required  Level = "required"
	Likely    Level = "likely"
	Automatic Level = "automatic"
)

// Level returns the level of the cause.
func (c Cause) Level() Level {
	switch {
	case c >= FirstUseFails:
		return Required
	case c == Probable:
		return Likely
	default:
		return Automatic
	}
}
