package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/ensureslr/ensure-slr/internal/contract"
	"github.com/ensureslr/ensure-slr/internal/plan"
	"github.com/ensureslr/ensure-slr/internal/role"
)

// strictness says which failures of a role change the exit status.
type strictness int

const (
	optional  strictness = iota // none: a template may need the role
	ifOffered                   // all but AWS's refusal of the principal, as with --like and --all
	strict                      // all
)

// wantedRole is a role that "slr ensure" is asked for.
type wantedRole struct {
	spec       role.Spec
	strictness strictness
}

// wantedRoles holds each role once.
type wantedRoles []wantedRole

// add adds a role. One that is asked for twice takes the stricter of the two.
func (w *wantedRoles) add(spec role.Spec, s strictness) {
	i := slices.IndexFunc(*w, func(r wantedRole) bool { return r.spec.Is(spec) })
	if i < 0 {
		*w = append(*w, wantedRole{spec, s})
		return
	}
	(*w)[i].strictness = max((*w)[i].strictness, s)
}

func (w *wantedRoles) specs(s strictness) []role.Spec {
	var specs []role.Spec
	for _, r := range *w {
		if r.strictness == s {
			specs = append(specs, r.spec)
		}
	}
	return specs
}

// wanted returns all the roles to ensure in the target account.
func (o *ensureOptions) wanted(cmd *cobra.Command, services []string, needed []plan.Role, target connection) (wantedRoles, error) {
	var wanted wantedRoles
	for _, service := range services {
		wanted.add(role.Spec{Service: service}, strict)
	}
	for _, r := range needed {
		if r.Optional {
			wanted.add(r.Spec, optional)
		} else {
			wanted.add(r.Spec, strict)
		}
	}
	if err := checkRoleCount(len(wanted)); err != nil {
		return nil, err
	}
	if o.like != "" {
		specs, err := o.rolesOfOtherAccount(cmd, target)
		if err != nil {
			return nil, err
		}
		for _, spec := range specs {
			wanted.add(spec, ifOffered)
		}
	}
	if o.all {
		for _, entry := range role.Catalogue() {
			if entry.InAdvance {
				wanted.add(role.Spec{Service: entry.Service}, ifOffered)
			}
		}
	}
	return wanted, nil
}

func checkRoleCount(n int) error {
	if n > contract.MaxServices {
		return fmt.Errorf("that is %d roles: ask for at most %d at a time", n, contract.MaxServices)
	}
	return nil
}
