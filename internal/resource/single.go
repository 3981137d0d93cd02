package resource

import (
	"context"
	"fmt"
	"strings"

	"github.com/ensureslr/ensure-slr/internal/ensure"
	"github.com/ensureslr/ensure-slr/internal/respond"
	"github.com/ensureslr/ensure-slr/internal/role"
)

// upsertSingle creates or updates a [role.TypeSingle]. Its physical ID is the
// role's name, so only a change of role is a replacement.
func upsertSingle(ctx context.Context, client *ensure.Client, req respond.Request, props role.Properties) (respond.Result, error) {
	work, cancel := context.WithTimeout(ctx, role.WorkBudget(1))
	defer cancel()

	r, err := client.Ensure(work, props.Spec, props.Description)
	if err != nil {
		return respond.Result{}, err
	}
	arn, ok := role.ParseARN(r.ARN)
	if !ok {
		return respond.Result{}, fmt.Errorf("IAM gave role %s the malformed ARN %q", r.Name, r.ARN)
	}

	// In a rollback, the old properties are the ones that failed: they may be
	// invalid, or name another role.
	old, _ := role.ParseProperties(req.OldResourceProperties)
	if old.Spec.Is(props.Spec) && props.Description != "" && props.Description != old.Description {
		if err := client.Describe(work, r, props.Description); err != nil {
			return respond.Result{}, err
		}
	}

	if props.DeleteOnRemoval {
		err = client.Claim(work, r, claimOf(req))
	} else {
		err = client.Unclaim(work, r, claimOf(req))
	}
	if err != nil {
		return respond.Result{}, err
	}

	if err := client.Wait(ctx, props.Propagation, r); err != nil {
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

// mayHaveClaimed reports whether physicalID is a role that these properties can
// have claimed. After a failed or unanswered Create, it is no role's name.
func mayHaveClaimed(props role.Properties, physicalID string) bool {
	return props.DeleteOnRemoval && props.Spec.Suffix != "" &&
		strings.HasPrefix(physicalID, role.NamePrefix) &&
		strings.HasSuffix(strings.ToLower(physicalID), "_"+strings.ToLower(props.Spec.Suffix))
}
