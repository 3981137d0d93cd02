package need

import (
	"slices"
	"strings"
	"sync"

	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/stack"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// Contents is what one template says about roles, wherever it is deployed.
type Contents struct {
	Template *template.Template
	Macro    *MacroEntry // nil if the template does not name the macro

	// Each of these reads the template on its first call only.
	Declarations func() Declarations
	ARNs         func() []ARN
	Metadata     func() Metadata
	Graph        func() *template.Graph
	// HasOwnProvider reports whether it uses another provider than that of "slr install".
	HasOwnProvider  func() bool
	grants          func() *grants
	customResources func() []customResource
}

func read(t *template.Template) *Contents {
	t = t.WithOwnBudget()
	c := &Contents{
		Template:       t,
		Macro:          FindMacro(t),
		Declarations:   sync.OnceValue(func() Declarations { return findDeclarations(t) }),
		ARNs:           sync.OnceValue(func() []ARN { return findARNs(t) }),
		Metadata:       sync.OnceValue(func() Metadata { return readMetadata(t) }),
		Graph:          sync.OnceValue(t.Graph),
		HasOwnProvider: sync.OnceValue(func() bool { return hasOwnProvider(t) }),
		grants:         sync.OnceValue(func() *grants { return findGrants(asWritten(t)) }),
	}
	c.customResources = sync.OnceValue(c.findCustomResources)
	return c
}

// optionsAt returns a stack's options, with those that its template gives the macro.
func (c *Contents) optionsAt(place *stack.Place) stack.Options {
	options := place.Options
	if c.Macro != nil {
		options.Include = slices.Concat(options.Include, c.Macro.Options.Include)
		options.Provided = slices.Concat(options.Provided, c.Macro.Options.Provided)
		options.IncludeAutomatic = options.IncludeAutomatic || c.Macro.Options.IncludeAutomatic
	}
	return options
}

// asWritten returns the view in which ARNs and policies are read. A parameter stays
// a placeholder, unless it may hold an action, an ARN, or a service-linked role's
// name or path.
func asWritten(t *template.Template) *template.Template {
	return t.ExpandingOnly(func(value string) bool {
		return strings.Contains(value, ":") || strings.Contains(value, role.NamePrefix) || strings.Contains(value, role.PathPrefix)
	})
}
