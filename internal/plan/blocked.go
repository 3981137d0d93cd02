package plan

import (
	"fmt"

	"github.com/ensureslr/ensure-slr/internal/need"
	"github.com/ensureslr/ensure-slr/internal/role"
)

// Blocked is a need that cannot be met safely. Its Reason and Remedy are whole
// sentences.
type Blocked struct {
	Resource       string // empty for a role that is only included
	Role           role.Spec
	Cause          Cause
	Reason, Remedy string
}

// Cause is what blocks a need.
type Cause int

// The causes.
const (
	// Cycle means that whatever could ensure the role waits for the resource.
	Cycle Cause = iota
	// Native means that another resource may create the role, and fails if it exists.
	Native
)

// block records that none of a need's uses can be met.
func (p *planner) block(n need.Need, why Blocked) {
	why.Role = n.Spec
	if len(n.Uses) == 0 {
		p.plan.Blocked = append(p.plan.Blocked, why)
	}
	for _, use := range n.Uses {
		why.Resource = use.Resource.ID
		p.plan.Blocked = append(p.plan.Blocked, why)
	}
}

func conflict(n need.Need) Blocked {
	return Blocked{
		Cause:  Native,
		Reason: fmt.Sprintf("The role of %s is not ensured, because %s may create it and could fail if the role existed.", n.Spec, n.Conflict),
		Remedy: "Remove that resource (see docs/migration.md), or make sure that it is always deployed first.",
	}
}

func cycle(spec role.Spec) Blocked {
	return Blocked{
		Cause:  Cycle,
		Reason: fmt.Sprintf("This cannot wait for the role of %s, because what would ensure the role waits for this, or may not exist.", spec),
		Remedy: "Ensure the role in an earlier stack, or remove that dependency or condition.",
	}
}
