package plan

import (
	"slices"

	"github.com/ensureslr/ensure-slr/internal/need"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// draft holds the declarations for a stack, until it is known that they fit.
type draft struct {
	template   *template.Template
	conditions conditions
	list       Declaration
	others     []Declaration
	waits      []Wait
}

// newDraft takes the template's own list that is to be extended, or nil.
func newDraft(t *template.Template, list *template.Resource) *draft {
	d := &draft{template: t, conditions: conditions{template: t}, list: Declaration{ID: freeID(t, listID)}}
	if list != nil {
		d.list = Declaration{ID: list.ID, Extends: true}
	}
	return d
}

func (d *draft) declarations() []Declaration {
	if len(d.list.Services) == 0 {
		return d.others
	}
	return append([]Declaration{d.list}, d.others...)
}

func (d *draft) newResources() int {
	if len(d.list.Services) == 0 || d.list.Extends {
		return len(d.others)
	}
	return len(d.others) + 1
}

// addToList adds an item for each kind of deploy that needs a role.
func (d *draft) addToList(n need.Need) {
	strict, optional := d.whenNeeded(n)
	reason := n.Reason()
	for i, when := range slices.Concat(strict, optional) {
		d.list.Services = append(d.list.Services, Principal{
			Service:   n.Service,
			Condition: d.conditions.nameOf(when),
			Optional:  i >= len(strict),
			Reason:    reason,
		})
	}
	for _, use := range n.Uses {
		d.wait(use, d.list.ID)
	}
}

// whenNeeded returns the assumptions under which a role is strict, and the further
// ones under which it is optional.
func (d *draft) whenNeeded(n need.Need) (strict, optional []template.Assumptions) {
	if n.Included {
		strict = append(strict, nil)
	}
	for _, use := range n.Uses {
		for _, c := range use.Unmet {
			// Without the assumptions that cannot be tested, the need is only a guess.
			testable := d.template.Testable(c.When)
			if c.Sure && len(testable) == len(c.When) {
				strict = append(strict, testable)
			} else {
				optional = append(optional, testable)
			}
		}
	}
	strict = d.template.Simplify(strict)
	optional = slices.DeleteFunc(d.template.Simplify(optional), func(when template.Assumptions) bool {
		return slices.ContainsFunc(strict, when.Includes)
	})
	return strict, optional
}

// addSuffixed declares a suffixed role, all of whose cases are sure.
func (d *draft) addSuffixed(n need.Need) {
	whens, _ := d.whenNeeded(n)
	suffix, _ := d.template.Expression(n.Suffix)
	role := Declaration{
		ID:        freeID(d.template, singleID(n.Spec)),
		Role:      n.Spec,
		Reason:    n.Reason(),
		Condition: d.conditions.nameOf(whens...),
		suffix:    suffix,
	}
	d.others = append(d.others, role)

	standIn := Declaration{ID: freeID(d.template, role.ID+standInSuffix), Awaits: role.ID, awaitedWhen: role.Condition}
	standInUsed := false
	for _, use := range n.Uses {
		existsWithIt := slices.ContainsFunc(whens, func(when template.Assumptions) bool { return d.template.Implies(use.Resource.When, when) })
		if existsWithIt {
			d.wait(use, role.ID)
		} else if !use.Ordered {
			d.wait(use, standIn.ID)
			standInUsed = true
		}
	}
	if standInUsed {
		d.others = append(d.others, standIn)
	}
}

func (d *draft) wait(use need.Use, id string) {
	if !use.Ordered {
		d.waits = append(d.waits, Wait{use.Resource.ID, id})
	}
}
