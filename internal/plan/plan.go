// Package plan decides which roles to declare in a stack, and what must wait for
// them. The CDK line, the macro and "slr fix" only apply its plans.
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
	Declare []Declaration
	Waits   []Wait
	Blocked []Blocked
	// Doubts are about roles that the stack may need, and that are not planned.
	Doubts []stack.Note

	token       *template.Node
	propagation *time.Duration
}

// Declaration is a resource that ensures roles. It has no condition, and either
// Services or a suffixed Role.
type Declaration struct {
	ID       string
	Services []Principal
	Role     role.Spec
	Extends  bool // the list is there already, and only gains the Services
}

// Roles returns the roles that it ensures.
func (d Declaration) Roles() []role.Spec {
	if len(d.Services) == 0 {
		return []role.Spec{d.Role}
	}
	specs := make([]role.Spec, len(d.Services))
	for i, principal := range d.Services {
		specs[i].Service = principal.Service
	}
	return specs
}

// Principal is an item of a list.
type Principal struct {
	Service   string
	Condition string // empty if the role is always needed
}

// Wait is a dependency between two logical IDs.
type Wait struct {
	Resource, For string
}

// WaitsOf returns the logical IDs that a resource is to wait for.
func (p Plan) WaitsOf(id string) []string {
	var ids []string
	for _, w := range p.Waits {
		if w.Resource == id {
			ids = append(ids, w.For)
		}
	}
	return ids
}

// BlockOf says why a resource's need of a role cannot be met, if it cannot.
func (p Plan) BlockOf(id string, spec role.Spec) (Blocked, bool) {
	for _, b := range p.Blocked {
		if b.Resource == id && b.Role == spec {
			return b, true
		}
	}
	return Blocked{}, false
}
