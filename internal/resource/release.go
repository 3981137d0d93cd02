package resource

import (
	"context"
	"encoding/json"
	"log/slog"
	"strings"

	"github.com/ensureslr/ensure-slr/internal/contract"
	"github.com/ensureslr/ensure-slr/internal/ensure"
	"github.com/ensureslr/ensure-slr/internal/respond"
	"github.com/ensureslr/ensure-slr/internal/role"
)

// delete touches IAM only for a resource that may have a claim, and fails only
// for one that answered SUCCESS with it. The Delete after a failed Create must
// succeed.
func (h Handler) delete(ctx context.Context, log *slog.Logger, req respond.Request) error {
	// A rollback that was skipped leaves invalid properties on a live resource.
	props, _ := contract.ParseProperties(req.ResourceType, req.ResourceProperties)
	name, stray := strayClaim(req.ResourceProperties, req.PhysicalResourceID)
	switch {
	case claims(props, req.PhysicalResourceID):
		name = req.PhysicalResourceID
	case props.IsList && strings.HasPrefix(req.PhysicalResourceID, role.NamePrefix):
		// The first release kept the ID, and any claim, of a role that became a list.
		name, stray = req.PhysicalResourceID, true
	case !stray:
		return nil
	}

	ctx, cancel := context.WithTimeout(ctx, contract.WorkBudget(1)+props.Propagation)
	defer cancel()
	client, err := h.client(log)
	if err == nil {
		err = client.Release(ctx, name, claimOf(req))
	}
	if stray {
		warnIfKept(ctx, log, name, err)
		return nil
	}
	return err
}

// releaseFailedUpdate runs in the rollback of an Update to another role. That
// Update may have claimed the role before it failed, and no Delete will follow.
func releaseFailedUpdate(ctx context.Context, client *ensure.Client, req respond.Request, props contract.Properties) {
	name, stray := strayClaim(req.OldResourceProperties, req.PhysicalResourceID)
	if current, _ := props.Spec.Name(); stray && !strings.EqualFold(name, current) {
		warnIfKept(ctx, client.Log, name, client.Release(ctx, name, claimOf(req)))
	}
}

// claims reports whether physicalID is a role that these properties claim. After
// a failed or unanswered request, it is another role's name or none.
func claims(props contract.Properties, physicalID string) bool {
	return props.DeleteOnRemoval && props.Spec.Suffix != "" &&
		strings.HasPrefix(physicalID, role.NamePrefix) &&
		strings.HasSuffix(strings.ToLower(physicalID), "_"+strings.ToLower(props.Spec.Suffix))
}

// strayClaim returns the role that a request with these properties may have
// claimed and then failed, leaving its resource with physicalID.
func strayClaim(properties json.RawMessage, physicalID string) (name string, ok bool) {
	props, err := contract.ParseProperties(contract.TypeSingle, properties)
	if err != nil || !props.DeleteOnRemoval || claims(props, physicalID) {
		return "", false
	}
	return props.Spec.Name()
}

func warnIfKept(ctx context.Context, log *slog.Logger, name string, err error) {
	if err != nil {
		log.WarnContext(ctx, "a claim may be left on the role", "role", name, "error", err)
	}
}

func claimOf(req respond.Request) ensure.Claim {
	return ensure.Claim{StackID: req.StackID, LogicalID: req.LogicalResourceID}
}
