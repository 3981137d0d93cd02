package cli

import (
	"bytes"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/ensureslr/ensure-slr/internal/contract"
	"github.com/ensureslr/ensure-slr/internal/role"
)

// wantedRole is a role that "slr ensure" is asked for.
type wantedRole struct {
	spec role.Spec
	// optional means that a failure is shown, but does not change the exit status.
	optional bool
}

// wantedRoles holds each role once.
type wantedRoles []wantedRole

// add adds a role. One that is asked for both as strict and as optional is strict.
func (w *wantedRoles) add(spec role.Spec, optional bool) {
	i := slices.IndexFunc(*w, func(r wantedRole) bool { return r.spec.Is(spec) })
	if i < 0 {
		*w = append(*w, wantedRole{spec: spec, optional: optional})
	} else if !optional {
		(*w)[i].optional = false
	}
}

// specs returns either the optional roles or the strict ones.
func (w *wantedRoles) specs(optional bool) []role.Spec {
	var specs []role.Spec
	for _, r := range *w {
		if r.optional == optional {
			specs = append(specs, r.spec)
		}
	}
	return specs
}

// wanted returns all the roles to ensure in the target account.
func (o *ensureOptions) wanted(cmd *cobra.Command, services []string, target connection) (wantedRoles, error) {
	wanted, err := o.named(cmd, services)
	if err != nil {
		return nil, err
	}
	if o.like != "" {
		specs, err := o.rolesOfOtherAccount(cmd, target)
		if err != nil {
			return nil, err
		}
		for _, spec := range specs {
			wanted.add(spec, true)
		}
	}
	if o.all {
		for _, entry := range role.Catalogue() {
			if entry.InAdvance {
				wanted.add(role.Spec{Service: entry.Service}, true)
			}
		}
	}
	return wanted, nil
}

// named returns the roles that the arguments and templates ask for.
func (o *ensureOptions) named(cmd *cobra.Command, services []string) (wantedRoles, error) {
	var wanted wantedRoles
	for _, service := range services {
		wanted.add(role.Spec{Service: service}, false)
	}
	needed, err := o.templates.roles(cmd)
	if err != nil {
		return nil, err
	}
	for _, spec := range needed {
		wanted.add(spec, false)
	}
	if len(wanted) > contract.MaxServices {
		return nil, fmt.Errorf("that is %d roles: ask for at most %d at a time", len(wanted), contract.MaxServices)
	}
	return wanted, nil
}

// validateNamed reads the templates before the account is known, only to refuse
// those that cannot be used. It prints nothing, and keeps a template from standard
// input for the second reading.
func (o *ensureOptions) validateNamed(cmd *cobra.Command, services []string) error {
	var input bytes.Buffer
	var quiet cobra.Command
	quiet.SetIn(io.TeeReader(cmd.InOrStdin(), &input))
	quiet.SetErr(io.Discard)
	_, err := o.named(&quiet, services)
	if input.Len() > 0 {
		cmd.SetIn(&input)
	}
	return err
}
