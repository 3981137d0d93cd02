package check

import (
	"strings"

	"github.com/ensureslr/ensure-slr/internal/template"
)

// creator is somebody's own custom resource, whose function may create roles.
type creator struct {
	resource, function *template.Resource
	grants             []createGrant
}

func (g *grants) creators() []creator {
	if g.found != nil {
		return g.found
	}
	g.found = []creator{}
	for _, r := range g.template.Resources {
		if listed, single := declaredIn(g.template, r); !isCustom(r) || len(listed)+len(single) > 0 {
			continue
		}
		for _, function := range g.functionsOf(r) {
			if holder := g.roleOf(function); holder != nil && len(holder.creates) > 0 && len(g.found) < maxAlternatives {
				g.found = append(g.found, creator{r, function, holder.creates})
			}
		}
	}
	return g.found
}

// functionsOf returns the function behind a custom resource, and those that its
// environment names, as CDK's provider framework does.
func (g *grants) functionsOf(r *template.Resource) []*template.Resource {
	functions := g.template.References(r.Properties.Get("ServiceToken"))
	if len(functions) == 1 {
		functions = append(functions, g.template.References(functions[0].Properties.Get("Environment"))...)
	}
	return functions
}

func (g *grants) roleOf(function *template.Resource) *identity {
	if !strings.HasSuffix(function.Type, "::Function") {
		return nil
	}
	if roles := g.template.References(function.Properties.Get("Role")); len(roles) > 0 {
		return g.identities["${"+roles[0].ID+"}"]
	}
	return g.identities["${"+function.ID+"Role}"]
}
