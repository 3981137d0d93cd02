package resource

import (
	"cmp"
	"context"

	"github.com/ensureslr/ensure-slr/internal/contract"
	"github.com/ensureslr/ensure-slr/internal/ensure"
	"github.com/ensureslr/ensure-slr/internal/respond"
	"github.com/ensureslr/ensure-slr/internal/role"
)

// listID is the physical ID of every [contract.TypeList].
const listID = "ServiceLinkedRoles"

func upsertList(ctx context.Context, client *ensure.Client, req respond.Request, props contract.Properties) (respond.Result, error) {
	specs := make([]role.Spec, len(props.Services))
	for i, service := range props.Services {
		specs[i].Service = service
	}

	work, cancel := context.WithTimeout(ctx, contract.WorkBudget(len(specs)))
	defer cancel()
	results := client.EnsureAll(work, specs)
	if err := ensure.Summarise(results); err != nil {
		return respond.Result{}, err
	}
	releaseFailedUpdate(work, client, req, props)
	if err := client.Wait(ctx, props.Propagation, ensure.Roles(results)...); err != nil {
		return respond.Result{}, err
	}
	// A new ID has CloudFormation delete the resource as it was, with its claim.
	if claimsRole(oldProperties(req), req.PhysicalResourceID) {
		return respond.Result{PhysicalID: listID}, nil
	}
	return respond.Result{PhysicalID: cmp.Or(req.PhysicalResourceID, listID)}, nil
}
