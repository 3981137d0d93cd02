package plan

import (
	"slices"
	"strings"

	"github.com/ensureslr/ensure-slr/internal/contract"
	"github.com/ensureslr/ensure-slr/internal/need"
	"github.com/ensureslr/ensure-slr/internal/stack"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// provider is how new declarations reach our function.
type provider struct {
	token *template.Node     // nil for the export of "slr install"
	list  *template.Resource // the template's own list, if it is to be extended
	// waitsFor holds the resources that the token waits for.
	waitsFor template.Set

	// nested is the provider's stack if the template nests it, and allowed holds its
	// AllowedServices, if it has any that are known.
	nested  *template.Resource
	allowed []string
	// unreachable is set if the template cannot use any provider.
	unreachable *obstacle
}

// refuses reports whether a declaration of a service's role would not work.
func (p provider) refuses(service string) (obstacle, bool) {
	switch {
	case p.unreachable != nil:
		return *p.unreachable, true
	case len(p.allowed) > 0 && !slices.Contains(p.allowed, service):
		return notAllowedBy(p.nested.ID), true
	}
	return obstacle{}, false
}

func (p *planner) findProvider(needs []need.Need) provider {
	t := p.stack.Template
	var found provider
	switch {
	case p.isForMacro():
	case p.mode == CDK:
		return found // The constructs add a function to the stack.
	default:
		found.token, found.list = p.ownDeclarations(needs)
		if found.token == nil {
			found.token = nestedProviderToken(t)
		}
		if parent := p.parentWithOwnProvider(p.stack.Place).name; found.token == nil && parent != "" {
			found.unreachable = new(ownProviderIn(parent))
		}
	}

	if (found.token == nil || found.token.Mentions("Fn::ImportValue")) && t.IsBlueGreen() {
		found.unreachable = &blueGreen
	}
	sources := t.References(found.token)
	if len(sources) > 0 {
		found.waitsFor = p.graph().UpTo(sources...)
		found.nested = sources[0]
		found.allowed = allowedServices(t, found.nested)
	}
	return found
}

// ownDeclarations returns the token that the template's own declarations use, and
// one of their lists that every use can wait for. Either may be nil.
func (p *planner) ownDeclarations(needs []need.Need) (token *template.Node, list *template.Resource) {
	for _, r := range p.stack.Template.Resources {
		if !hasReusableToken(p.stack.Template, r) {
			continue
		}
		if isExtensible(r) && !p.waitsForAny(r, needs) {
			return r.Properties.Get(contract.PropServiceToken), r
		}
		if token == nil {
			token = r.Properties.Get(contract.PropServiceToken)
		}
	}
	return token, nil
}

func hasReusableToken(t *template.Template, r *template.Resource) bool {
	token := r.Properties.Get(contract.PropServiceToken)
	if token == nil || !need.IsOurs(t, r) || r.Condition != "" || t.FromLoop("Resources", r.ID) {
		return false
	}
	// A property that our function refuses shows that the token is another's.
	isForeign := func(f template.Field) bool { return !contract.IsProperty(f.Key) }
	// A function in the template may be allowed only the roles that are there now.
	isFunction := func(source *template.Resource) bool { return !source.IsNested() }
	return !slices.ContainsFunc(r.Properties.Entries(), isForeign) && !slices.ContainsFunc(t.References(token), isFunction)
}

// isExtensible reports whether r is a list to which items can be added as text.
func isExtensible(r *template.Resource) bool {
	strict := r.Properties.Get(contract.PropServices)
	optional := r.Properties.Get(contract.PropOptionalServices)
	isPlain := func(n *template.Node) bool { return n == nil || n.Kind == template.List }
	isStandIn := r.Metadata.Get(waitsForKey) != nil
	return (strict != nil || optional != nil) && isPlain(strict) && isPlain(optional) && !isStandIn
}

// waitsForAny reports whether r may wait for any use of the needs.
func (p *planner) waitsForAny(r *template.Resource, needs []need.Need) bool {
	upTo := p.graph().UpTo(r)
	return slices.ContainsFunc(needs, func(n need.Need) bool {
		return slices.ContainsFunc(n.Uses, func(use need.Use) bool { return upTo.Has(use.Resource) })
	})
}

// nestedProviderToken returns the token of a provider that the template nests, or nil.
func nestedProviderToken(t *template.Template) *template.Node {
	for _, r := range t.Resources {
		if need.IsProviderStack(r) && r.Condition == "" && !t.FromLoop("Resources", r.ID) {
			return template.Call("Fn::GetAtt", template.ListOf(template.Text(r.ID), template.Text("Outputs."+contract.PropServiceToken)))
		}
	}
	return nil
}

// ancestor is a stack that another is nested in, some levels up.
type ancestor struct {
	name   string
	levels int // 0 if there is no such stack
}

// parentWithOwnProvider returns the nearest stack that this one is nested in, and
// that does not rely on the export of "slr install".
func (d *deployment) parentWithOwnProvider(place *stack.Place) ancestor {
	nearest, known := d.ownProviders[place]
	if known {
		return nearest
	}
	for _, nesting := range place.Parents {
		found := ancestor{name: nesting.Parent.Name}
		if !d.needs.Of(nesting.Parent).HasOwnProvider() {
			found = d.parentWithOwnProvider(nesting.Parent)
			if found.levels == 0 {
				continue
			}
		}
		found.levels++
		if nearest.levels == 0 || found.levels < nearest.levels {
			nearest = found
		}
	}
	d.ownProviders[place] = nearest
	return nearest
}

// allowedServices returns every service that a nested provider may be limited to,
// or none if it has no limit that can be read.
func allowedServices(t *template.Template, provider *template.Resource) []string {
	var allowed []string
	for _, c := range t.Items(provider, "Parameters", "AllowedServices") {
		if c.Text == "" || !template.Known(c.Text) || len(c.Guessed) > 0 {
			return nil
		}
		for service := range strings.SplitSeq(c.Text, ",") {
			allowed = append(allowed, strings.TrimSpace(service))
		}
	}
	return allowed
}
