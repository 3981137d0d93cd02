package plan

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/ensureslr/ensure-slr/internal/contract"
	"github.com/ensureslr/ensure-slr/internal/need"
	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// These make the logical IDs. Deployed stacks depend on them.
const (
	listID       = "ServiceLinkedRoles"
	singlePrefix = "ServiceLinkedRole"
	takenSuffix  = "More"
)

// declare adds one list, and a resource for each suffixed role.
func (p *planner) declare(needs []need.Need) {
	if len(needs) == 0 {
		return
	}
	list := Declaration{ID: p.freeID(listID)}
	var tooEarly, afterList template.Set
	if p.mode == Fix {
		tooEarly = p.reuse(&list, needs)
	}
	if list.Extends {
		afterList = p.graph().After(p.stack.Template.Resource(list.ID))
	}

	var singles []Declaration
	planned := map[string]bool{}
	for _, n := range needs {
		uses := slices.DeleteFunc(n.Uses, func(u need.Use) bool {
			// A suffix that is not known has a declaration already, which the use cannot wait for.
			blocked := tooEarly.Has(u.Resource) || !template.Known(n.Suffix)
			if blocked {
				p.block(need.Need{Spec: n.Spec, Uses: []need.Use{u}}, cycle(n.Spec))
			}
			return blocked
		})
		id := list.ID
		switch {
		case len(uses) == 0 && !n.Included:
		case n.Suffix == "":
			list.Services = append(list.Services, Principal{n.Service, sharedCondition(n.Included, uses)})
		default:
			if id = p.freeID(singleID(n.Spec)); !planned[id] {
				planned[id], singles = true, append(singles, Declaration{ID: id, Role: n.Spec})
			}
		}
		for _, u := range uses {
			if !u.Ordered && (id != list.ID || !afterList.Has(u.Resource)) {
				p.wait(u.Resource.ID, id)
			}
		}
	}
	if len(list.Services) > 0 {
		p.added.Declare = append(p.added.Declare, list)
	}
	p.added.Declare = append(p.added.Declare, singles...)
}

// sharedCondition returns the one condition of all the uses, if they have one.
func sharedCondition(included bool, uses []need.Use) string {
	if included || slices.ContainsFunc(uses, func(u need.Use) bool { return u.Resource.Condition != uses[0].Resource.Condition }) {
		return ""
	}
	return uses[0].Resource.Condition
}

// reuse takes the token of the template's own declarations, and their list if
// every use can wait for it. It returns the resources that the token waits for.
func (p *planner) reuse(list *Declaration, needs []need.Need) template.Set {
	for _, r := range p.stack.Template.Resources {
		token := r.Properties.Get(contract.PropServiceToken)
		// A function in the template may be allowed only the roles that are there now.
		if r.Type != contract.TypeList && r.Type != contract.TypeSingle || r.Condition != "" || token == nil ||
			slices.ContainsFunc(p.stack.Template.References(token), func(r *template.Resource) bool { return strings.HasSuffix(r.Type, "::Function") }) {
			continue
		}
		if p.plan.token == nil {
			p.plan.token = token
		}
		if services := r.Properties.Get(contract.PropServices); services != nil && services.Kind == template.List && !p.precedes(needs, r) {
			list.ID, list.Extends, p.plan.token = r.ID, true, token
			break
		}
	}
	return p.graph().UpTo(p.stack.Template.References(p.plan.token)...)
}

// precedes reports whether r may wait for any use of the needs.
func (p *planner) precedes(needs []need.Need, r *template.Resource) bool {
	upTo := p.graph().UpTo(r)
	return slices.ContainsFunc(needs, func(n need.Need) bool {
		return slices.ContainsFunc(n.Uses, func(u need.Use) bool { return upTo.Has(u.Resource) })
	})
}

// freeID avoids resources and parameters, which Ref does not tell apart.
func (p *planner) freeID(id string) string {
	for p.stack.Template.Section("Resources").Get(id) != nil || p.stack.Template.Section("Parameters").Get(id) != nil {
		id += takenSuffix
	}
	return id
}

// singleID is the same for every spelling of one role. The hash tells apart the
// roles that differ only in what a logical ID cannot hold.
func singleID(spec role.Spec) string {
	name := strings.TrimSuffix(spec.Service, ".amazonaws.com") + " " + strings.ToLower(spec.Suffix)
	var id strings.Builder
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		id.WriteString(strings.ToUpper(word[:1]) + word[1:])
	}
	sum := sha256.Sum256([]byte(name))
	return fmt.Sprintf("%s%s%X", singlePrefix, &id, sum[:4])
}
