package check

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// maker is a native resource, which fails if its role exists.
type maker struct {
	stack *subject
	declaration
}

func (c *Checker) findMakers() []maker {
	var all []maker
	for _, s := range c.subjects {
		for _, d := range s.declarations().all {
			if d.resource.Type == role.TypeNative {
				all = append(all, maker{s, d})
			}
		}
	}
	return all
}

// rival names what may create a need's role and fail if it exists. It also
// returns a resource of this stack that may or may not create the role.
func (s *subject) rival(need Need) (rival string, unsure *template.Resource) {
	open := s.declarations().open
	if i := slices.IndexFunc(open, func(d declaration) bool { return d.mayBe(need.Spec) && !d.spec.Is(need.Spec) }); i >= 0 {
		unsure = open[i].resource
	}
	for _, m := range s.checker.makers() {
		switch {
		case !m.mayBe(need.Spec):
		case m.stack == s:
			return m.resource.Label(), unsure
		case s.deployedWith(m.stack) && !s.follows(m.stack):
			return m.resource.Label() + " in " + m.stack.Name, unsure
		}
	}
	if own := s.ownMaker(need); own != nil {
		return own.Label(), own
	}
	return "", unsure
}

var aboutLinkedRoles = regexp.MustCompile(`(?i:linked[-_ ]?role)|S(?:LR|lr)`)

// ownMaker returns a custom resource whose function, in this template, may
// create a role. Many functions may create any role, for their own purposes, so
// something else must point to this one.
func (s *subject) ownMaker(need Need) *template.Resource {
	for _, c := range s.grants().creators() {
		if !slices.ContainsFunc(c.grants, func(g createGrant) bool { return g.byName && g.allows(need.Service) }) {
			continue
		}
		after := s.graph().After(c.resource)
		if slices.ContainsFunc(c.grants, func(g createGrant) bool { return g.names(need.Service) }) ||
			aboutLinkedRoles.MatchString(c.resource.ID+" "+c.resource.Type) ||
			mentions(c.resource.Properties, need.Service) || mentions(c.function.Properties, need.Service) ||
			slices.ContainsFunc(need.Uses, func(u Use) bool { return after.Has(u.Resource) && s.fails(u.cause) }) {
			return c.resource
		}
	}
	return nil
}

// mentions reports whether any key or text under n holds a word.
func mentions(n *template.Node, word string) bool {
	return n != nil && (strings.Contains(n.Text, word) ||
		slices.ContainsFunc(n.Items, func(item *template.Node) bool { return mentions(item, word) }) ||
		slices.ContainsFunc(n.Fields, func(f template.Field) bool { return f.Key == word || mentions(f.Value, word) }))
}
