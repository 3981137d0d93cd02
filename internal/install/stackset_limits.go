package install

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// noService stands in AllowedServices for a list with nothing in it, since an empty one allows any.
const noService = "no-service.invalid"

// isLimit reports whether a value restricts the provider.
func isLimit(key, value string) bool {
	if key == allowDeletion {
		return value == "false"
	}
	return EmptyLiftsALimit(key) && value != ""
}

// adjustedTo returns the overrides that an instance should have in a stack set with these settings.
// It takes the stack set's code, and it keeps its own values unless a given limit is stricter.
func (o overrides) adjustedTo(settings Settings) overrides {
	// An import turns every parameter into an override, also those that nobody chose.
	_, isNewImport := o[codeKey]
	own := overrides{}
	for key, value := range o {
		shared := settings.get(key)
		isGivenLimit := shared.Origin == Given && isLimit(key, shared.Value)
		switch {
		case locatesCode(key):
			// Dropped, so that an upgrade reaches the stack.
		case isGivenLimit && key == allowedServices && value != "":
			own[key] = cmp.Or(onlyAllowed(value, shared.Value), noService)
		case isLimit(key, value):
			own[key] = value
		case isGivenLimit, isNewImport && sameValue(key, value, shared.Old):
			// Dropped, so that the stack set's value applies.
		default:
			own[key] = value
		}
	}

	if own[existingRoleArn] != "" { // The template refuses any other value beside it.
		for _, key := range settingsOfANewRole {
			own[key] = defaultOf(key)
		}
	}
	// The stack would fail on a role that it may not create.
	wanted, overridden := own[services]
	if !overridden {
		wanted = settings.get(services).Value
	}
	if own[allowedServices] != "" && onlyAllowed(wanted, own[allowedServices]) != wanted {
		own[services] = onlyAllowed(wanted, own[allowedServices])
	}
	return own
}

// onlyAllowed returns the services of a list that are in another list too.
func onlyAllowed(list, allowed string) string {
	both := slices.DeleteFunc(principals(list), func(service string) bool { return !slices.Contains(principals(allowed), service) })
	return strings.Join(both, ",")
}

// roleSettings returns the overrides that decide what the provider's role may do.
func (o overrides) roleSettings() overrides {
	limits := maps.Clone(o)
	maps.DeleteFunc(limits, func(key, _ string) bool { return key != existingRoleArn && !slices.Contains(settingsOfANewRole, key) })
	return limits
}

// OwnValues are the settings in which one stack does not simply follow its stack set.
type OwnValues struct {
	Account, Region string
	Settings        Settings
}

// ownValues describes the overrides that stay, and those whose removal changes a value.
func (p *StackSetPlan) ownValues(wanted map[location]overrides) []OwnValues {
	var all []OwnValues
	for _, at := range sortedLocations(wanted) {
		if wanted[at].isHeldBack() {
			continue
		}
		own := OwnValues{Account: at.account, Region: at.region}
		for _, shared := range p.Settings {
			s := shared
			if old, ok := p.set.overrides[at][s.Key]; ok {
				s.Old = old
			}
			value, stays := wanted[at][s.Key]
			if stays {
				s.Value = value
			}
			if !sameValue(s.Key, s.Old, shared.Old) || !sameValue(s.Key, s.Value, shared.Value) {
				own.Settings = append(own.Settings, s)
			}
		}
		if len(own.Settings) > 0 {
			all = append(all, own)
		}
	}
	return all
}
