package contract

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
	commonProperties = []string{PropPropagation, PropServiceToken, PropServiceTimeout}
	singleProperties = []string{PropService, PropSuffix, PropDescription, PropDeleteOnRemoval}
	allProperties    = slices.Concat(singleProperties, commonProperties, []string{PropServices})
)

// Properties are those of either custom resource type.
type Properties struct {
	Propagation time.Duration

	// IsList is true of a [TypeList], which has only Services.
	IsList   bool
	Services []string

	Spec            role.Spec
	Description     string
	DeleteOnRemoval bool
}

// ParseProperties returns whatever it could read of a resource's properties.
// The error is one [errors.Join], which holds each problem once.
func ParseProperties(raw json.RawMessage) (Properties, error) {
	var d decoder
	if len(raw) > 0 && json.Unmarshal(raw, &d.fields) != nil {
		d.fail("the properties are %s: give a mapping with %s", role.Quote(string(raw)), PropService)
		return Properties{}, errors.Join(d.errs...)
	}

	var p Properties
	_, p.IsList = d.fields[PropServices]
	d.refuseUnknown(p.IsList)
	p.Propagation = d.propagation()
	if p.IsList {
		p.Services = d.services()
		return p, errors.Join(d.errs...)
	}

	p.Spec = role.Spec{Service: d.service(), Suffix: d.text(PropSuffix)}
	p.Description = d.text(PropDescription)
	p.DeleteOnRemoval = d.flag(PropDeleteOnRemoval)
	if p.DeleteOnRemoval && p.Spec.Suffix == "" {
		d.fail("%s is true without a %s, but a role without a suffix belongs to the whole account: add a suffix, or remove %[1]s",
			PropDeleteOnRemoval, PropSuffix)
	}
	return p, errors.Join(append(d.errs, role.ValidateSuffix(p.Spec.Service, p.Spec.Suffix), role.ValidateDescription(p.Description))...)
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
				name, PropServices, PropService)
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
	case raw[0] == '[' && name == PropService:
		d.fail("%s is the list %s: give one principal, or rename it %s", name, role.Quote(string(raw)), PropServices)
	case raw[0] == '[' || raw[0] == '{':
		d.fail("%s is %s: give a single value", name, role.Quote(string(raw)))
	default:
		return string(raw)
	}
	return ""
}

// service reads the principal. One of the wrong type is not also missing.
func (d *decoder) service() string {
	before := len(d.errs)
	service := d.text(PropService)
	if len(d.errs) == before {
		d.errs = append(d.errs, role.ValidateService(service))
	}
	return service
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
	text := d.text(PropPropagation)
	if text == "" {
		return DefaultPropagation
	}
	limit := int(MaxPropagation.Seconds())
	seconds, err := strconv.Atoi(text)
	if err != nil || seconds < 0 || seconds > limit {
		d.fail("%s is %s: give a whole number from 0 to %d", PropPropagation, role.Quote(text), limit)
		return DefaultPropagation
	}
	return time.Duration(seconds) * time.Second
}

func (d *decoder) services() []string {
	raw := d.fields[PropServices]
	var services []string
	if json.Unmarshal(raw, &services) != nil {
		d.fail("%s is %s: give a list of principals, such as [ecs.amazonaws.com]", PropServices, role.Quote(string(raw)))
		return nil
	}
	services, err := CleanServices(services)
	d.errs = append(d.errs, err)
	return services
}
