package plan

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/ensureslr/ensure-slr/internal/need"
	"github.com/ensureslr/ensure-slr/internal/stack"
	"github.com/ensureslr/ensure-slr/internal/template"
)

var (
	firstSeed = flag.Uint64("seed", 0, "the first seed of the random deployments")
	seeds     = flag.Uint64("seeds", 300, "how many random deployments to plan")
)

// randomStack returns a template that CloudFormation would accept: it has no
// cycle, and no resource surely depends on one that may be absent.
func randomStack(r *rand.Rand, nests bool) string {
	pick := func(options ...string) string { return options[r.IntN(len(options))] }
	kinds := []string{
		cluster, cluster, group, group, key("web"), key("db"), "{Type: AWS::SNS::Topic", "{Type: AWS::SNS::Topic",
		single, list, native, strings.Replace(single, "ecs", "autoscaling", 1),
		strings.Replace(single, "ecs.amazonaws.com", "autoscaling.amazonaws.com, CustomSuffix: web", 1),
		strings.Replace(list, "ecs.amazonaws.com", "!If [X, ecs.amazonaws.com, !Ref AWS::NoValue]", 1),
	}
	var ids, conditions, resources []string
	add := func(id, resource, condition string) {
		var dependsOn, references []string
		for i, other := range ids {
			switch {
			case r.IntN(4) > 0:
			case conditions[i] == "" || conditions[i] == condition || condition == "XY":
				dependsOn = append(dependsOn, other)
			default:
				references = append(references, fmt.Sprintf("!If [%s, !Ref %s, a]", conditions[i], other))
			}
		}
		suppression := pick("", "", "", "", "", "", "", "", need.RuleUndeclared, need.RuleUnordered)
		ids, conditions = append(ids, id), append(conditions, condition)
		resources = append(resources, fmt.Sprintf("%s: %s, Condition: %q, DependsOn: [%s], Metadata: {A: [%s], ensure-slr: {ignore: [{rule: %q, reason: a}]}}",
			id, resource, condition, strings.Join(dependsOn, ", "), strings.Join(references, ", "), suppression))
	}
	size := 2 + r.IntN(8)
	token, child := r.IntN(size*2), r.IntN(size)
	for i := range size {
		if i == token && !slices.ContainsFunc(resources, func(r string) bool { return strings.Contains(r, "Token") }) {
			add("Token", nested, "")
		}
		if i == child && nests {
			add("N", nested, pick("", "", "X"))
		}
		add(fmt.Sprint("R", i), pick(kinds...), pick("", "", "", "X", "Y", "XY"))
	}
	r.Shuffle(len(resources), func(i, j int) { resources[i], resources[j] = resources[j], resources[i] })
	return "Conditions: {XY: !And [!Condition X, !Condition Y]}\n" + source(resources...)
}

// TestPlansSettleEveryNeed plans a parent, its child, a later stack and one
// that is deployed beside them.
func TestPlansSettleEveryNeed(t *testing.T) {
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		r := rand.New(rand.NewPCG(seed, 0))
		mode := []Mode{Macro, Fix, CDK}[seed%3]
		var stacks []*stack.Stack
		var sources []string
		for i := range 1 + r.IntN(4) {
			sources = append(sources, randomStack(r, i == 0))
			stacks = append(stacks, read(t, sources[i]))
			stacks[i].Deployment = "app"
		}
		if len(stacks) > 1 {
			stacks[0].Nested = map[string]*stack.Stack{"N": stacks[1]}
		}
		if len(stacks) > 2 {
			stacks[2].After = stacks[:1]
		}

		plans := Make(mode, stacks...)
		fail := func(i int, format string, args ...any) {
			t.Helper()
			t.Fatalf("seed %d, stack %d, plan %s: %s\n%s", seed, i, brief(plans[i]), fmt.Sprintf(format, args...), strings.Join(sources, "\n"))
		}
		for i, plan := range plans {
			stacks[i].Template = stacks[i].Template.Apply(plan.Edits())
			if problem := unsound(stacks[i].Template, plan, mode); problem != "" {
				fail(i, "%s", problem)
			}
		}
		after := need.Find(stacks...)
		for i, place := range after.Places {
			for _, n := range after.Of(place).Needs() {
				for _, use := range n.Uses {
					if _, blocked := plans[i].BlockOf(use.Resource.ID, n.Spec); use.Open() && !blocked {
						fail(i, "%s is left without %s", use.Resource.ID, n.Spec)
					}
				}
			}
		}
		for i, second := range Make(mode, stacks...) {
			if len(second.Edits()) > 0 {
				fail(i, "a second plan has %s", brief(second))
			}
		}
	}
}

// unsound says what is wrong with an applied plan's waits. It does not use the
// graph that the planner does.
func unsound(t *template.Template, plan Plan, mode Mode) string {
	var reaches func(from, to *template.Resource, next func(*template.Resource) []*template.Resource, depth int) bool
	reaches = func(from, to *template.Resource, next func(*template.Resource) []*template.Resource, depth int) bool {
		return depth > 0 && slices.ContainsFunc(next(from), func(r *template.Resource) bool { return r == to || reaches(r, to, next, depth-1) })
	}
	surely := func(r *template.Resource) []*template.Resource { return t.SureDependencies(r, r.When) }

	for _, w := range plan.Waits {
		r, on := t.Resource(w.Resource), t.Resource(w.For)
		switch {
		case reaches(on, r, t.Dependencies, len(t.Resources)):
			return fmt.Sprint(w, " is a cycle")
		case on.Condition != "" && on.Condition != r.Condition && r.Condition != "XY":
			return fmt.Sprint(w, " is on a resource that may be absent")
		case mode != CDK && slices.ContainsFunc(surely(r), func(between *template.Resource) bool { return reaches(between, on, surely, len(t.Resources)) }):
			return fmt.Sprint(w, " follows from others")
		}
	}
	return ""
}
