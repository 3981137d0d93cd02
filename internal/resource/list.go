package resource

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/ensureslr/ensure-slr/internal/ensure"
	"github.com/ensureslr/ensure-slr/internal/respond"
	"github.com/ensureslr/ensure-slr/internal/role"
)

// listID is the physical ID of every [role.TypeList].
const listID = "ServiceLinkedRoles"

func upsertList(ctx context.Context, client *ensure.Client, req respond.Request, props role.Properties) (respond.Result, error) {
	specs := make([]role.Spec, len(props.Services))
	for i, service := range props.Services {
		specs[i].Service = service
	}

	work, cancel := context.WithTimeout(ctx, role.WorkBudget(len(specs)))
	defer cancel()
	results := client.EnsureAll(work, specs)
	if err := failures(results); err != nil {
		return respond.Result{}, err
	}
	if err := client.Wait(ctx, props.Propagation, ensure.Roles(results)...); err != nil {
		return respond.Result{}, err
	}
	return respond.Result{PhysicalID: cmp.Or(req.PhysicalResourceID, listID)}, nil
}

// failures names every principal before any cause, since a long reason is cut.
func failures(results []ensure.Result) error {
	var services, causes []string
	for _, r := range results {
		if r.Err != nil {
			services = append(services, r.Spec.Service)
			causes = append(causes, r.Err.Error())
		}
	}
	if len(services) == 0 {
		return nil
	}
	return fmt.Errorf("%d of %d roles failed (%s): %s",
		len(services), len(results), strings.Join(services, ", "), strings.Join(causes, " | "))
}
