package terraform

import (
	"strings"

	"github.com/ensureslr/ensure-slr/internal/stack"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// translator writes a plan's resources as a template's.
type translator struct {
	*configuration
	changes map[string]*change // by address, those that stay
	planned map[string]bool    // the full addresses of the blocks that have such a change
	// existing holds, by ARN and by ID, the resources that exist already and that
	// rules follow references to. A plan shows such a reference as plain text.
	existing map[string]origin
	// unreadTypes holds the types that have had their note.
	unreadTypes map[string]bool
	// documentBudget is how many more bytes of policy documents may be copied.
	documentBudget int
}

// resource is a resource of the plan, translated.
type resource struct {
	address      string
	sourceType   string // in Terraform
	resourceType string // in the template
	properties   *template.Node
	dependsOn    []*template.Node

	provider string // the key of its provider block
	account  string // that it is in, if it exists already
	// deployed is true if the plan changes nothing that we look at.
	deployed bool
	// unread says what could not be read, and so may hide a need.
	unread string
}

func newTranslator(p *plan) *translator {
	t := &translator{
		configuration:  newConfiguration(p),
		changes:        make(map[string]*change, len(p.Changes)),
		planned:        make(map[string]bool, len(p.Changes)),
		existing:       map[string]origin{},
		unreadTypes:    map[string]bool{},
		documentBudget: maxSize,
	}
	for i := range p.Changes {
		c := &p.Changes[i]
		if !c.stays() {
			continue
		}
		t.changes[c.Address] = c
		t.planned[strings.TrimPrefix(c.Module+".", ".")+c.blockAddress()] = true
		switch c.Type {
		case keyType, launchTemplateType, linkedRoleType, policyType:
			after := decode(c.Change.After)
			t.existing[asText(after["id"])] = origin{resource: c, attribute: "id"}
			t.existing[asText(after["arn"])] = origin{resource: c, attribute: "arn"}
		}
	}
	delete(t.existing, "")
	return t
}

// resources returns the plan's resources that a trigger, a rule or a note is about.
func (t *translator) resources(p *plan) []*resource {
	var resources []*resource
	for i := range p.Changes {
		c := &p.Changes[i]
		if c.Mode == dataSource {
			continue
		}
		if c.Type == linkedRoleType && c.does("delete") {
			resources = append(resources, t.deletedRole(c))
		}
		if t.changes[c.Address] != c {
			continue
		}
		if twin := twins()[c.Type]; twin != nil {
			resources = append(resources, t.withTwin(c, twin))
		} else if r := t.withoutTwin(c); r != nil {
			resources = append(resources, r)
		}
	}
	return resources
}

// newResource returns a resource with no properties yet, and the block of its source.
func (t *translator) newResource(c *change, resourceType string) (*resource, *block) {
	source := t.block(t.scope(c.Module).module, c.blockAddress())
	return &resource{
		address:      c.Address,
		sourceType:   c.Type,
		resourceType: resourceType,
		properties:   template.MappingOf(),
		provider:     source.Provider,
	}, source
}

func (t *translator) withTwin(c *change, twin *twin) *resource {
	r, source := t.newResource(c, twin.resourceType)
	in := &instance{translator: t, scope: t.scope(c.Module), exists: !c.does("create")}
	in.index = strings.TrimPrefix(c.Address, in.scope.prefix+c.blockAddress())

	r.properties = in.properties(twin.fields, body{
		values:      decode(c.Change.After),
		unknown:     decode(c.Change.Unknown),
		expressions: source.Expressions,
	})
	r.dependsOn = in.dependsOn
	if in.hasUnknownPolicy {
		r.unread = noteUnknownPolicy
	}

	before := decode(c.Change.Before)
	r.account = accountIn(asText(before["arn"]))
	r.deployed = c.does("no-op")
	if c.does("update") {
		r.deployed = r.properties.Equal(in.properties(twin.fields, body{values: before, expressions: source.Expressions}))
	}
	return r
}

// newStack returns the stack of the resources that are in one account.
func newStack(account string, resources []*resource) (*stack.Stack, error) {
	if account == "" {
		assumeOwnLinkedRoles(resources)
	}
	attachPolicies(resources)
	joinKeyPolicies(resources)

	fields := make([]template.Field, len(resources))
	for i, r := range resources {
		fields[i] = template.Field{Key: r.address, Value: mapping([]template.Field{
			{Key: "Type", Value: template.Text(r.resourceType)},
			{Key: "DependsOn", Value: list(r.dependsOn)},
			{Key: "Properties", Value: r.properties},
		})}
	}
	t, err := template.New(with(nil, template.MappingOf(fields...), "Resources"))
	if err != nil {
		return nil, err
	}

	st := &stack.Stack{Template: t, Dialect: stack.Terraform, Account: account, PartialOrder: true}
	for _, r := range resources {
		if translated := t.Resource(r.address); translated != nil {
			translated.Deployed = r.deployed
			translated.SourceType = r.sourceType
		}
		if r.unread != "" && !r.deployed {
			st.Notes = append(st.Notes, stack.Note{Resource: r.address, Message: r.unread, Doubt: true})
		}
	}
	return st, nil
}
