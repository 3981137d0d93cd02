package plan

import (
	"fmt"

	"github.com/ensureslr/ensure-slr/internal/contract"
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

// Cause is what blocks a need. It holds nothing of the template, so it can be logged.
type Cause string

// The causes.
const (
	Cycle      Cause = "whatever could ensure the role waits for the resource"
	Native     Cause = "another resource may create the role, and must be the first to do so"
	Loop       Cause = "the resource or its condition comes from an Fn::ForEach"
	Uncertain  Cause = "a role with a suffix may not be needed, or its suffix cannot be written"
	NoProvider Cause = "the template cannot reach a provider that may create the role"
	Full       Cause = "the template has no room for more resources"
	Unread     Cause = "the template has too many combinations of values to read"
)

// obstacle is why needs are blocked, and what the user can do.
type obstacle struct {
	cause           Cause
	because, remedy string
}

// block records that a need cannot be met for some of its uses or, if it has none,
// for the stack. Only the first obstacle to each is kept.
func (p *planner) block(spec role.Spec, uses []need.Use, o obstacle) {
	ids := make([]string, max(len(uses), 1))
	for i, use := range uses {
		ids[i] = use.Resource.ID
	}
	for _, id := range ids {
		key := Blocked{Resource: id, Role: spec}
		if p.blocked[key] {
			continue
		}
		p.blocked[key] = true
		reason := fmt.Sprintf("The role of %s is not ensured, because %s.", spec, o.because)
		if o.cause == Cycle || o.cause == Loop {
			reason = fmt.Sprintf("This cannot wait for the role of %s, because %s.", spec, o.because)
		}
		p.plan.Blocked = append(p.plan.Blocked, Blocked{Resource: id, Role: spec, Cause: o.cause, Reason: reason, Remedy: o.remedy})
	}
}

const ensureFirst = `Run "slr ensure --template" on this template before each deploy, and give "slr check" the service in --provided.`

var (
	cycle = obstacle{
		Cycle, "what would ensure the role waits for this, or may not exist",
		"Ensure the role in an earlier stack, or remove that dependency or condition.",
	}
	loop = obstacle{
		Loop, "an Fn::ForEach makes this resource or its condition",
		"List " + contract.MacroName + " last in Transform, after AWS::LanguageExtensions.",
	}
	uncertainSuffix = obstacle{
		Uncertain, "it is not sure that this needs it, and a role with a suffix cannot be optional",
		"If it does, declare the role with " + contract.TypeSingle + ", and make this depend on it.",
	}
	blueGreen = obstacle{
		NoProvider, "a template with ECS blue/green deployments cannot import the provider's token", ensureFirst,
	}
	full = obstacle{
		Full, fmt.Sprintf("the template may then have more than CloudFormation's %d resources", maxResources), ensureFirst,
	}
	unread = obstacle{
		Unread, "not all of the template could be read, so another resource may create the role", "Split it into smaller templates.",
	}
)

func conflictWith(resource string) obstacle {
	return obstacle{
		Native, resource + " may create it, and must be the first to do so",
		"Remove that resource (see docs/migration.md). Or make sure that it is always deployed first, and name the service in --provided or Exclude.",
	}
}

func notAllowedBy(provider string) obstacle {
	return obstacle{
		NoProvider, "the AllowedServices of " + provider + " lack it",
		`Add it there and run "slr fix" again, or name the service in --provided.`,
	}
}

func ownProviderIn(parent string) obstacle {
	return obstacle{
		NoProvider, parent + " has a provider of its own, so the export " + contract.TokenExport + " may not exist",
		"Declare the role there, and make this stack's resource depend on it.",
	}
}
