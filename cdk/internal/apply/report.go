package apply

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-cdk-go/awscdk/v2"

	"github.com/ensureslr/ensure-slr/cdk/internal/construct"
	"github.com/ensureslr/ensure-slr/cdk/internal/read"
	"github.com/ensureslr/ensure-slr/internal/plan"
)

// report warns of what the last plan for a stack leaves undone. It returns the
// problems that must fail the synth.
func report(s *read.Stack, p plan.Plan) (problems []string) {
	for _, note := range p.Doubts {
		construct.Warn(s.ResourceOrStack(note.Resource), "unknown-need", "%s To settle it, add the service to Include or Exclude.", note.Message)
	}
	for _, blocked := range p.Blocked {
		if blocked.Cause == plan.Full {
			blocked.Remedy = ensureEarlier // The plan's own remedy is for the CLI.
		}
		construct.Warn(s.ResourceOrStack(blocked.Resource), warningID(blocked.Cause), "%s %s", blocked.Reason, blocked.Remedy)
	}

	var late []plan.Declaration
	for _, w := range p.Waits {
		resource := s.ResourceOrStack(w.Resource)
		d := declarationOf(p, w.For)
		switch {
		case d.ID == "":
			construct.Warn(resource, "not-ensured", "%s could not be made to wait for %s, which ensures its role. Add that to its DependsOn.", w.Resource, w.For)
		case providerWaitsFor(s, constructID(p, d), w.Resource):
			construct.Warn(resource, "dependency-cycle", "This needs the role of %s, but cannot wait for it, because the provider waits for this. "+
				"Ensure the role in an earlier stack, or remove that dependency.", roleNames(d, declarationOf(p, d.Awaits)))
		default:
			late = append(late, d, declarationOf(p, d.Awaits))
		}
	}
	if len(late) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("%s needs service-linked roles (%s is not declared), but the need appeared only after EnsureServiceLinkedRoles had read the stack: "+
		"declare the role with NewServiceLinkedRole, and depend on it", s.Name, roleNames(late...))}
}

func warningID(cause plan.Cause) string {
	switch cause {
	case plan.Cycle:
		return "dependency-cycle"
	case plan.Native:
		return "native-role"
	default:
		return "not-ensured"
	}
}

// providerWaitsFor reports whether the stack has a declaration already, and that
// waits for a resource.
func providerWaitsFor(s *read.Stack, declarationID, id string) bool {
	existing := s.Construct.Node().TryFindChild(&declarationID)
	if existing == nil {
		return false
	}
	return slices.ContainsFunc(construct.ResourcesUnder(existing), func(r awscdk.CfnResource) bool {
		t := s.Template
		return t.Graph().UpTo(t.Resource(construct.LogicalID(r))).Has(t.Resource(id))
	})
}

func roleNames(declarations ...plan.Declaration) string {
	var names []string
	for _, d := range declarations {
		for _, spec := range d.Roles() {
			names = append(names, spec.String())
		}
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), ", ")
}

// reportProducts reports again on the Service Catalog products among the stacks,
// now that their overrides can be seen.
func (a *app) reportProducts(stacks []*read.Stack) (problems []string) {
	products := slices.DeleteFunc(slices.Clone(stacks), func(s *read.Stack) bool { return !construct.IsProduct(s.Root().Construct) })
	if len(products) == 0 {
		return nil
	}
	read.Final(products)
	for i, p := range a.plan(products) {
		problems = append(problems, report(products[i], p)...)
	}
	return problems
}
