package need

import (
	"sync"

	"github.com/ensureslr/ensure-slr/internal/template"
)

// Contents is what one template says about roles, wherever it is deployed.
type Contents struct {
	Template *template.Template
	Macro    *MacroEntry // nil if the template does not name the macro

	// Each of these reads the template on its first call only.
	Declarations    func() Declarations
	ARNs            func() []ARN
	Metadata        func() Metadata
	Graph           func() *template.Graph
	grants          func() *grants
	customResources func() []customResource
}

func read(t *template.Template) *Contents {
	c := &Contents{
		Template:     t,
		Macro:        FindMacro(t),
		Declarations: sync.OnceValue(func() Declarations { return findDeclarations(t) }),
		ARNs:         sync.OnceValue(func() []ARN { return findARNs(t) }),
		Metadata:     sync.OnceValue(func() Metadata { return readMetadata(t) }),
		Graph:        sync.OnceValue(t.Graph),
		grants:       sync.OnceValue(func() *grants { return findGrants(t) }),
	}
	c.customResources = sync.OnceValue(c.findCustomResources)
	return c
}
