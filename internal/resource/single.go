package resource

import (
	"context"
	"fmt"

	"github.com/ensureslr/ensure-slr/internal/ensure"
	"github.com/ensureslr/ensure-slr/internal/respond"
	"github.com/ensureslr/ensure-slr/internal/role"
)

// upsertSingle creates or updates a [role.TypeSingle]. Its physical ID is the
// role's name, so only a change of role is a replacement.
func upsertSingle(ctx context.Context, client *ensure.Client, req respond.Request, props properties) (respond.Result, error) {
	work, cancel := context.WithTimeout(ctx, role.WorkBudget(1))
	defer cancel()

	r, err := client.Ensure(work, props.spec, props.description)
	if err != nil {
		return respond.Result{}, err
	}
	arn, ok := role.ParseARN(r.ARN)
	if !ok {
		return respond.Result{}, fmt.Errorf("IAM gave role %s the malformed ARN %q", r.Name, r.ARN)
	}

	// In a rollback, the old properties are the ones that failed: they may be
	// invalid, or name another role.
	old, _ := parse(req.OldResourceProperties)
	if old.spec.Is(props.spec) && props.description != "" && props.description != old.description {
		if err := client.Describe(work, r, props.description); err != nil {
			return respond.Result{}, err
		}
	}

	if props.deleteOnRemoval {
		err = client.Claim(work, r, claimOf(req))
	} else {
		err = client.Unclaim(work, r, claimOf(req))
	}
	if err != nil {
		return respond.Result{}, err
	}

	if err := client.Wait(ctx, props.propagation, r); err != nil {
		return respond.Result{}, err
	}
	return respond.Result{PhysicalID: r.Name, Attributes: map[string]string{
		role.AttrArn:            r.ARN,
		role.AttrName:           r.Name,
		role.AttrID:             r.ID,
		role.AttrPath:           r.Path,
		role.AttrArnWithoutPath: arn.WithPath("/").String(),
	}}, nil
}

func claimOf(req respond.Request) ensure.Claim {
	return ensure.Claim{StackID: req.StackID, LogicalID: req.LogicalResourceID}
}
