package plan

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/ensureslr/ensure-slr/internal/check"
	"github.com/ensureslr/ensure-slr/internal/contract"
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
func (p *planner) declare(needs []check.Need) {
	if len(needs) == 0 {
		return
	}
	list := Declaration{ID: p.freeID(listID)}
	var tooEarly, afterList template.Set
	if p.mode == Fix {
		tooEarly = p.reuse(&list, needs)
	}
	if list.Extends {
		afterList = p.order().After(p.template.Resource(list.ID))
	}

	var singles []Declaration
	planned := map[string]bool{}
	for _, need := range needs {
		uses := slices.DeleteFunc(need.Uses, func(u check.Use) bool {
			// A suffix that is not known has a declaration already, which the use cannot wait for.
			blocked := tooEarly.Has(u.Resource) || !template.Known(need.Suffix)
			if blocked {
				p.blockCycle(need.Spec, u.Resource)
			}
			return blocked
		})
		id := list.ID
		switch {
		case len(uses) == 0 && !need.Included:
		case need.Suffix == "":
			list.Services = append(list.Services, Principal{need.Service, sharedCondition(need.Included, uses)})
		default:
			if id = p.freeID(singleID(need.Spec)); !planned[id] {
				planned[id], singles = true, append(singles, Declaration{ID: id, Role: need.Spec})
			}
		}
		for _, u := range uses {
			if !u.Ordered && (id != list.ID || !afterList.Has(u.Resource)) {
				p.wait(u.Resource.ID, id)
			}
		}
	}
	if len(list.Services) > 0 {
		p.Declare = append(p.Declare, list)
	}
	p.Declare = append(p.Declare, singles...)
}

// sharedCondition returns the one condition of all the uses, if they have one.
func sharedCondition(included bool, uses []check.Use) string {
	if included || slices.ContainsFunc(uses, func(u check.Use) bool { return u.Resource.Condition != uses[0].Resource.Condition }) {
		return ""
	}
	return uses[0].Resource.Condition
}

// reuse takes the token of the template's own declarations, and their list if
// every use can wait for it. It returns the resources that the token waits for.
func (p *planner) reuse(list *Declaration, needs []check.Need) template.Set {
	for _, r := range p.template.Resources {
		token := r.Properties.Get(contract.PropServiceToken)
		// A function in the template may be allowed only the roles that are there now.
		if r.Type != contract.TypeList && r.Type != contract.TypeSingle || r.Condition != "" || token == nil ||
			slices.ContainsFunc(p.template.References(token), func(r *template.Resource) bool { return strings.HasSuffix(r.Type, "::Function") }) {
			continue
		}
		if p.token == nil {
			p.token = token
		}
		if services := r.Properties.Get(contract.PropServices); services != nil && services.Kind == template.List && !p.precedes(needs, r) {
			list.ID, list.Extends, p.token = r.ID, true, token
			break
		}
	}
	return p.order().UpTo(p.template.References(p.token)...)
}

// precedes reports whether r may wait for any use of the needs.
func (p *planner) precedes(needs []check.Need, r *template.Resource) bool {
	upTo := p.order().UpTo(r)
	return slices.ContainsFunc(needs, func(need check.Need) bool {
		return slices.ContainsFunc(need.Uses, func(u check.Use) bool { return upTo.Has(u.Resource) })
	})
}

// freeID avoids resources and parameters, which Ref does not tell apart.
func (p *planner) freeID(id string) string {
	for p.template.Section("Resources").Get(id) != nil || p.template.Section("Parameters").Get(id) != nil {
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
