package resource

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ensureslr/ensure-slr/internal/role"
)

var (
	commonProperties = []string{role.PropPropagation, role.PropServiceToken, role.PropServiceTimeout}
	singleProperties = []string{role.PropService, role.PropSuffix, role.PropDescription, role.PropDeleteOnRemoval}
	allProperties    = slices.Concat(singleProperties, commonProperties, []string{role.PropServices})
)

// properties are those of either resource type.
type properties struct {
	propagation time.Duration

	isList   bool
	services []string

	spec            role.Spec
	description     string
	deleteOnRemoval bool
}

// parse returns whatever it could read, and an error for all that is wrong.
func parse(raw json.RawMessage) (properties, error) {
	var d decoder
	if len(raw) > 0 && json.Unmarshal(raw, &d.fields) != nil {
		return properties{}, fmt.Errorf("the properties are %s: give a mapping with %s", role.Quote(string(raw)), role.PropService)
	}

	var p properties
	_, p.isList = d.fields[role.PropServices]
	d.refuseUnknown(p.isList)
	p.propagation = d.propagation()
	if p.isList {
		p.services = d.services()
		return p, errors.Join(d.errs...)
	}

	p.spec = role.Spec{Service: d.text(role.PropService), Suffix: d.text(role.PropSuffix)}
	p.description = d.text(role.PropDescription)
	p.deleteOnRemoval = d.flag(role.PropDeleteOnRemoval)
	if p.deleteOnRemoval && p.spec.Suffix == "" {
		d.fail("%s is true without a %s, but a role without a suffix belongs to the whole account: add a suffix, or remove %[1]s",
			role.PropDeleteOnRemoval, role.PropSuffix)
	}
	return p, errors.Join(append(d.errs, p.spec.Validate(), role.ValidateDescription(p.description))...)
}

// mayHaveClaimed reports whether physicalID is a role that these properties can
// have claimed. After a failed or unanswered Create, it is no role's name.
func (p properties) mayHaveClaimed(physicalID string) bool {
	return p.deleteOnRemoval && p.spec.Suffix != "" &&
		strings.HasPrefix(physicalID, role.NamePrefix) &&
		strings.HasSuffix(strings.ToLower(physicalID), "_"+strings.ToLower(p.spec.Suffix))
}

// decoder reads properties and gathers what is wrong with them.
type decoder struct {
	fields map[string]json.RawMessage
	errs   []error
}

func (d *decoder) fail(format string, args ...any) {
	d.errs = append(d.errs, fmt.Errorf(format, args...))
}

func (d *decoder) refuseUnknown(isList bool) {
	for _, name := range slices.Sorted(maps.Keys(d.fields)) {
		switch {
		case !slices.Contains(allProperties, name):
			nearest, _ := role.Nearest(name, allProperties)
			d.fail("unknown property %s: did you mean %s?", role.Quote(name), nearest)
		case isList && slices.Contains(singleProperties, name):
			d.fail("%s does not go with %s: remove it, or give that role a resource of its own with %s",
				name, role.PropServices, role.PropService)
		}
	}
}

// text reads a scalar. CloudFormation sends numbers and booleans as strings,
// but an event written by hand may not.
func (d *decoder) text(name string) string {
	raw := d.fields[name]
	var text string
	switch {
	case len(raw) == 0 || json.Unmarshal(raw, &text) == nil:
		return text
	case raw[0] == '[' && name == role.PropService:
		d.fail("%s is the list %s: give one principal, or rename it %s", name, role.Quote(string(raw)), role.PropServices)
	case raw[0] == '[' || raw[0] == '{':
		d.fail("%s is %s: give a single value", name, role.Quote(string(raw)))
	default:
		return string(raw)
	}
	return ""
}

func (d *decoder) flag(name string) bool {
	text := d.text(name)
	value := strings.EqualFold(text, "true")
	if !value && text != "" && !strings.EqualFold(text, "false") {
		d.fail("%s is %s: give true or false", name, role.Quote(text))
	}
	return value
}

func (d *decoder) propagation() time.Duration {
	text := d.text(role.PropPropagation)
	if text == "" {
		return role.DefaultPropagation
	}
	limit := int(role.MaxPropagation.Seconds())
	seconds, err := strconv.Atoi(text)
	if err != nil || seconds < 0 || seconds > limit {
		d.fail("%s is %s: give a whole number from 0 to %d", role.PropPropagation, role.Quote(text), limit)
		return role.DefaultPropagation
	}
	return time.Duration(seconds) * time.Second
}

func (d *decoder) services() []string {
	raw := d.fields[role.PropServices]
	var services []string
	if json.Unmarshal(raw, &services) != nil {
		d.fail("%s is %s: give a list of principals, such as [ecs.amazonaws.com]", role.PropServices, role.Quote(string(raw)))
		return nil
	}
	services, err := role.CleanServices(services)
	d.errs = append(d.errs, err)
	return services
}
