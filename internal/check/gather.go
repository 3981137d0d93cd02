package check

import (
	"cmp"
	"maps"
	"slices"

	"github.com/ensureslr/ensure-slr/internal/contract"
	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/stack"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// gathering collects a stack's uses of roles, and its doubts.
type gathering struct {
	*subject
	uses  map[role.Spec]map[*template.Resource]Use
	notes []stack.Note
	said  map[stack.Note]bool
}

func (g *gathering) gather() {
	for _, service := range g.options.Include {
		g.uses[role.Spec{Service: service}] = map[*template.Resource]Use{}
	}
	g.from(g.template, g.arns(), g.grants())
	if len(g.Parameters) > 0 {
		notes, pinned := g.notes, g.template.WithValues(g.Parameters)
		g.from(pinned, findARNs(pinned), findGrants(pinned))
		g.notes = notes
	}

	g.notes = append(g.notes, g.Notes...)
	for _, line := range g.template.Hidden {
		g.note(&template.Resource{}, line, true, "A macro adds resources here, and they may need roles. Check the processed template too.")
	}
	for _, r := range g.template.Resources {
		if child, nests := g.Nested[r.ID]; nests && child == nil {
			g.note(r, 0, true, "The template of this nested stack was not found, so its roles were not checked. Correct its path, or build it first.")
		}
	}
	if line, ok := macroLine(g.template); ok && !line.last {
		g.note(&template.Resource{}, line.Line, false, contract.MacroName+" cannot see what a later transform adds. Put it last in Transform.")
	}
}

func (g *gathering) from(t *template.Template, arns []arnUse, grants *grants) {
	for _, r := range t.Resources {
		g.triggerUses(t, r)
	}
	for _, arn := range arns {
		g.arnUse(arn)
	}
	g.runTimeUses(grants)
}

// use keeps one use a resource: the first with the strongest cause, under the
// conditions that all have in common.
func (g *gathering) use(spec role.Spec, u Use) {
	if u.Resource.Deployed {
		return
	}
	if g.Dialect == stack.Terraform {
		u.Why = "" // It is in CloudFormation's words.
	}
	if g.uses[spec] == nil {
		g.uses[spec] = map[*template.Resource]Use{}
	}
	if other, ok := g.uses[spec][u.Resource]; ok {
		common := maps.Clone(u.when)
		maps.DeleteFunc(common, func(name, value string) bool { return other.when[name] != value })
		if other.cause >= u.cause {
			u = other
		}
		u.when = common
	}
	g.uses[spec][u.Resource] = u
}

// doubt notes that r may need the role of one of these services, unless the
// user has settled that.
func (g *gathering) doubt(r *template.Resource, line int, message string, services ...string) {
	if !r.Deployed && !slices.ContainsFunc(services, g.settled) {
		g.note(r, line, true, message)
	}
}

func (g *gathering) settled(service string) bool {
	spec := role.Spec{Service: service}
	return slices.Contains(g.options.Include, service) || g.provided(spec) || len(g.declarations().byRole[spec]) > 0
}

func (g *gathering) note(r *template.Resource, line int, doubt bool, message string) {
	key := stack.Note{Resource: r.ID, Message: message, Doubt: doubt}
	if r.ID == "" {
		key.Line = line
	}
	if !g.said[key] && (!doubt || !g.suppressions().cover(r.ID, RuleUndeclared)) {
		g.said[key], g.notes = true, append(g.notes, stack.Note{Resource: r.ID, Line: cmp.Or(line, r.Line), Message: message, Doubt: doubt})
	}
}
