// Package plan decides which roles to declare in a stack, and what must wait for
// them. The constructs, the macro and "slr fix" only apply its plans.
//
// A stack that deploys without its plan deploys with it. So a role is made only
// at a deploy that needs it, a role that is only guessed is optional, and what
// may not be safe to add is blocked instead.
package plan

import (
	"time"

	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/stack"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// Mode is who will apply a plan.
type Mode int

// The modes.
const (
	// Macro adds only resources of its own, whose token is the provider's export.
	Macro Mode = iota
	// Fix extends a list that is there, and uses the token that the template does.
	Fix
	// CDK makes every resource that needs a role wait for it directly.
	CDK
)

// Plan is what to add to one stack.
type Plan struct {
	Conditions []Condition
	Declare    []Declaration
	Waits      []Wait
	Blocked    []Blocked
	// Doubts are about roles that the stack may need, and that are not planned.
	Doubts []stack.Note

	token       *template.Node
	propagation *time.Duration
}

// Condition is a new entry of the template's Conditions section.
type Condition struct {
	Name  string
	Value *template.Node
}

// Declaration is a custom resource of ours: a list, or one suffixed role.
type Declaration struct {
	ID string

	// These are for a list, which has no condition.
	Services []Principal
	Extends  bool // the list is there already, and only gains the Services
	// Awaits is the ID of a suffixed role that has a condition. DependsOn cannot
	// name a resource that may not exist, so an empty list stands in for it.
	Awaits string

	// These are for a suffixed role.
	Role      role.Spec
	Reason    string
	Condition string // empty if the role is always needed

	suffix      *template.Node
	awaitedWhen string // the condition of Awaits
}

// IsList reports whether the declaration is a list.
func (d Declaration) IsList() bool { return d.Role == role.Spec{} }

// Suffix returns the role's suffix: text, or the template's own expression.
func (d Declaration) Suffix() *template.Node { return d.suffix }

// Roles returns the roles that it ensures, each once.
func (d Declaration) Roles() []role.Spec {
	if !d.IsList() {
		return []role.Spec{d.Role}
	}
	var specs []role.Spec
	for i, principal := range d.Services {
		if i == 0 || principal.Service != d.Services[i-1].Service {
			specs = append(specs, role.Spec{Service: principal.Service})
		}
	}
	return specs
}

// Principal is an item of a list. A service may have several, one after the other.
type Principal struct {
	Service   string
	Condition string // empty if the role is always needed
	// Optional is true if the stack must deploy even if the role cannot be ensured.
	Optional bool
	Reason   string
}

// Wait is a dependency between two logical IDs.
type Wait struct {
	Resource, For string
}
