package cli

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ensureslr/ensure-slr/internal/check"
	"github.com/ensureslr/ensure-slr/internal/role"
)

// tokenExport is the default name under which both provider templates export
// their service token.
const tokenExport = "ensure-slr-service-token"

var plainYAML = regexp.MustCompile(`^[A-Za-z][\w.-]*$`)

// fix is what clears a template's undeclared-role and unordered-role findings.
type fix struct {
	stack     *check.Stack
	listID    string
	services  []string            // to declare in one list
	suffixed  []role.Spec         // to declare one by one
	dependsOn map[string][]string // by resource
}

func printSnippet(w io.Writer, stack *check.Stack, report check.Report) {
	f := plan(stack, report)
	if len(f.dependsOn) == 0 {
		return
	}
	declare := func(id, kind string, roles int) {
		printLine(w, "  %s:", id)
		printLine(w, "    Type: %s", kind)
		printLine(w, "    Properties:")
		printLine(w, "      %s: !ImportValue %s", role.PropServiceToken, tokenExport)
		printLine(w, "      %s: %.0f", role.PropServiceTimeout, role.ServiceTimeout(roles, role.DefaultPropagation).Seconds())
	}

	if len(f.services)+len(f.suffixed) > 0 {
		fmt.Fprint(w, "\nDeploy the provider once in the region, then add under Resources:\n\n")
	}
	if len(f.services) > 0 {
		declare(f.listID, role.TypeList, len(f.services))
		printLine(w, "      %s:", role.PropServices)
		for _, service := range f.services {
			printLine(w, "        - %s", yamlText(service))
		}
	}
	for i, spec := range f.suffixed {
		declare(f.suffixedID(i), role.TypeSingle, 1)
		printLine(w, "      %s: %s", role.PropService, yamlText(spec.Service))
		printLine(w, "      %s: %q", role.PropSuffix, spec.Suffix)
	}

	fmt.Fprint(w, "\nAdd to the DependsOn of these resources:\n\n")
	for _, r := range stack.Template.Resources {
		if ids := f.dependsOn[r.ID]; len(ids) > 0 {
			printLine(w, "  %s:", yamlText(r.ID))
			printLine(w, "    DependsOn: [%s]", strings.Join(ids, ", "))
		}
	}
}

func plan(stack *check.Stack, report check.Report) fix {
	type key struct{ rule, resource string }
	open := map[key]bool{}
	for _, finding := range report.Findings {
		open[key{finding.Rule, finding.Resource}] = true
	}

	f := fix{stack: stack, dependsOn: map[string][]string{}}
	f.listID = f.freeID("ServiceLinkedRoles")
	for _, need := range report.Needs {
		rule := check.RuleUndeclared
		if need.Declared() {
			rule = check.RuleUnordered
		}
		for _, use := range need.Uses {
			id := use.Resource.ID
			if use.Level != check.Required || use.Ordered || !open[key{rule, id}] {
				continue
			}
			if target := yamlText(f.declare(need)); !slices.Contains(f.dependsOn[id], target) {
				f.dependsOn[id] = append(f.dependsOn[id], target)
			}
		}
	}
	return f
}

// declare returns the logical ID that declares a need, adding it if none does.
func (f *fix) declare(need check.Need) string {
	switch {
	case len(need.DeclaredBy) > 0:
		return need.DeclaredBy[0]
	case need.Suffix != "":
		f.suffixed = appendNew(f.suffixed, need.Spec)
		return f.suffixedID(slices.IndexFunc(f.suffixed, need.Is))
	case !slices.Contains(f.services, need.Service):
		f.services = append(f.services, need.Service)
	}
	return f.listID
}

func (f *fix) suffixedID(i int) string {
	return f.freeID("ServiceLinkedRole" + strconv.Itoa(i+1))
}

func (f *fix) freeID(id string) string {
	for f.stack.Template.Resource(id) != nil {
		id += "More"
	}
	return id
}

func yamlText(text string) string {
	if plainYAML.MatchString(text) {
		return text
	}
	return strconv.Quote(text)
}
