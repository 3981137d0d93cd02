package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/stack"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// triggerUses adds the roles that r needs by its type and properties.
func (g *gathering) triggerUses(t *template.Template, r *template.Resource) {
	// One unknown value may leave many roles in doubt. It gets one note.
	var doubts []answer
	services := map[string][]string{}
	for _, trigger := range triggersByType()[r.Type] {
		service, got := trigger.service, trigger.when.test(t, r)
		switch {
		case got.verdict == yes, got.verdict == maybe && slices.Contains(g.options.Include, service):
			g.use(role.Spec{Service: service}, Use{Resource: r, cause: trigger.cause, when: r.When,
				Why: strings.TrimSpace(r.Type + " " + trigger.when.text)})
		case got.verdict == maybe && g.fails(trigger.cause) && !slices.Contains(services[got.subject], service):
			if services[got.subject] = append(services[got.subject], service); len(services[got.subject]) == 1 {
				doubts = append(doubts, got)
			}
		}
	}
	for _, doubt := range doubts {
		open := slices.DeleteFunc(services[doubt.subject], func(service string) bool {
			return g.uses[role.Spec{Service: service}][r].cause >= probable
		})
		if len(open) > 0 {
			g.doubt(r, 0, g.wordDoubt(doubt, open), open...)
		}
	}
}

func (g *gathering) wordDoubt(doubt answer, services []string) string {
	const many = 4
	roles := "the role of " + services[0]
	switch {
	case len(services) >= many:
		roles = fmt.Sprintf("one of %d roles, such as that of %s", len(services), services[0])
	case len(services) > 1:
		roles = "the roles of " + strings.Join(services, " and ")
	}
	switch {
	case g.Dialect == stack.Terraform:
		return fmt.Sprintf("Depending on a value that is known only after apply, this also needs %s.", roles)
	case len(services) >= many || doubt.predicate == "":
		return fmt.Sprintf("Depending on %s, this also needs %s.", doubt.subject, roles)
	}
	return fmt.Sprintf("If %s %s, this also needs %s.", doubt.subject, doubt.predicate, roles)
}
