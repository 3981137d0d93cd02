package install

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"
)

// organizationCodeSuffix is codeSuffix for a stack set. The two differ because the
// account that holds the stack set may have a provider of its own.
const organizationCodeSuffix = "-org-code"

// StackSetPlan is what an install would do in an organisation.
type StackSetPlan struct {
	Change
	Account, Organization string
	// Name and Region are those of the stack set itself.
	Name, Region string
	// CodeStack holds a bucket in each of CodeRegions: those that the stack set has, and those that it gains.
	CodeStack   string
	CodeRegions []string

	// OUs were given, and are to have the provider in Regions.
	OUs     []OU
	Regions []string
	// OtherOUs were not given, and stay in the stack set.
	OtherOUs []string
	// Instances is how many stacks the stack set has, and Retries how many of them failed before.
	Instances, Retries int
	// OwnValues lists the stacks to which Settings does not apply as it stands.
	OwnValues []OwnValues
	// HeldBack is how many stacks may create no role until their account is found to have no provider of its own.
	HeldBack int
	// Busy means that an operation is under way, which the install waits for.
	Busy bool
	// AutoDeploymentOff means that the user has kept the stack set from deploying to new accounts.
	AutoDeploymentOff bool

	set          *stackSet
	underWay     []string
	bucketPrefix string
	buckets      []*bucket
}

// OU is an organisational unit, or the root.
type OU struct {
	ID       string
	Accounts []string
	// Missing is how many stacks its accounts lack.
	Missing int

	// tree holds its own ID, and those of all the OUs below it.
	tree []string
}

// PlanStackSet reads an organisation and its stack set, and changes nothing.
func (in *Installer) PlanStackSet(ctx context.Context, r Request) (*StackSetPlan, error) {
	who, err := in.caller(ctx, in.Config.Region)
	if err != nil {
		return nil, err
	}
	org, err := in.organization(ctx, who, r.DelegatedAdmin)
	if err != nil {
		return nil, err
	}
	in.Progress(in.Config.Region, "Looking for the provider's stack sets in every region")
	found, unread := in.findStackSets(ctx, in.regions(ctx, who, r), r)
	set, err := in.chooseStackSet(ctx, found, r)
	if err != nil {
		return nil, err
	}
	if err := in.checkDowngrade(r, "the stack set "+set.name, set.parameters()); err != nil {
		return nil, err
	}
	p := &StackSetPlan{
		Change:  in.change(r, set.exists(), set.parameters(), readTags(set.described.Tags)),
		Account: who.account, Organization: org.id, Name: set.name, Region: set.region,
		CodeStack: set.name + organizationCodeSuffix,
		set:       set, bucketPrefix: bucketPrefix(org.id, who.account, set.name),
	}
	if set.exists() {
		if err := p.inspectStackSet(ctx); err != nil {
			return nil, err
		}
	}
	for _, at := range sortedLocations(set.overrides) { // An imported stack may have code of its own.
		if err := in.checkDowngrade(r, fmt.Sprintf("the account %s in %s", at.account, at.region), set.overrides[at]); err != nil {
			return nil, err
		}
	}

	switch {
	case len(r.Regions) > 0:
		p.Regions = r.Regions
	case len(set.regions()) > 0:
		p.Regions = set.regions()
	default:
		p.Regions = []string{in.Config.Region}
	}
	p.CodeRegions = sortedSet(p.Regions, set.regions())
	if err := p.Settings.checkForOrganization(p.CodeRegions); err != nil {
		return nil, err
	}
	if err := p.readOUs(ctx, org, r.OUs); err != nil {
		return nil, err
	}
	if len(p.newInstances()) > 0 {
		if err := p.checkOtherStackSets(ctx, org, found); err != nil {
			return nil, err
		}
		if _, limited := r.Parameters[allowedServices]; len(unread) > 0 && !limited {
			return nil, ListError{
				`a stack set with limits may be in a region that cannot be read. Correct that, or give --parameter AllowedServices=LIST (or "any"):`,
				Summarize(unread),
			}
		}
	}

	for _, region := range p.CodeRegions {
		b, err := in.bucket(ctx, who, region, p.CodeStack, organizationBucketTemplates())
		if err != nil {
			return nil, fmt.Errorf("%s: %w", region, err)
		}
		b.parameters = []types.Parameter{given(codeBucketPrefix, p.bucketPrefix), given("OrganizationId", org.id)}
		b.tags = p.Tags
		p.buckets = append(p.buckets, b)
	}
	return p, nil
}

// inspectStackSet reads what the stack set holds, and refuses one that an install must not change.
func (p *StackSetPlan) inspectStackSet(ctx context.Context) error {
	set := p.set
	switch {
	case !set.isOurs():
		return fmt.Errorf("the stack set %s in %s was not made by ensure-slr, so it was left alone. Give another --stack-name", set.name, set.region)
	case set.described.PermissionModel != types.PermissionModelsServiceManaged:
		return fmt.Errorf("the stack set %s in %s is self-managed, so it cannot deploy to an OU. Update it in the way that it was deployed", set.name, set.region)
	}
	edits, err := lostEdits(aws.ToString(set.described.TemplateBody), providerTemplates(), p.Settings)
	if err != nil {
		return err
	}
	if len(edits) > 0 {
		return editsError("the stack set "+set.name, edits)
	}

	p.underWay, err = set.operationsUnderWay(ctx)
	if err != nil {
		return err
	}
	if err := set.readInstances(ctx); err != nil {
		return err
	}
	if err := set.readTargets(ctx); err != nil {
		return err
	}
	if err := set.readOverrides(ctx); err != nil {
		return err
	}

	p.AutoDeploymentOff = set.described.AutoDeployment != nil && !set.deploysToNewAccounts()
	p.Busy = len(p.underWay) > 0
	wanted := p.wantedOverrides()
	p.OwnValues = p.ownValues(wanted)
	p.Instances = len(set.instances)
	for _, instance := range set.instances {
		if needsRetry(instance) {
			p.Retries++
		} else if wanted[locationOf(instance)].isHeldBack() {
			p.HeldBack++
		}
	}
	return nil
}

func (p *StackSetPlan) readOUs(ctx context.Context, org *organization, ids []string) error {
	for _, id := range ids {
		ou, err := org.readOU(ctx, id)
		if errors.Is(err, errNoSuchOU) {
			return fmt.Errorf("the organisation %s has no %s. Check --ou and --profile", org.id, id)
		}
		if err != nil {
			return err
		}
		for _, region := range p.Regions {
			ou.Missing += len(p.set.accountsWithout(region, ou.Accounts))
		}
		p.OUs = append(p.OUs, ou)
	}
	present := sortedSet(p.set.described.OrganizationalUnitIds, slices.Collect(maps.Keys(p.set.targets)))
	p.OtherOUs = slices.DeleteFunc(present, func(id string) bool { return slices.Contains(ids, id) })
	return nil
}

// organizationBuckets matches what bucketPrefix returns.
var organizationBuckets = regexp.MustCompile(`^ensure-slr-\d{12}-[0-9a-f]{12}$`)

// bucketPrefix starts the name of the bucket in every region. An account that joins later
// gets only the stack set's own parameters, so the names cannot be generated. The hash
// keeps someone outside the organisation from guessing a name and taking it first.
func bucketPrefix(organization, account, stackSet string) string {
	return fmt.Sprintf("ensure-slr-%s-%.6x", account, sha256.Sum256([]byte(organization+"/"+stackSet)))
}
