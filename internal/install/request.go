package install

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/ensureslr/ensure-slr/internal/role"
)

// codeSuffix makes the name of the bucket's stack from that of the provider's.
const codeSuffix = "-code"

// CloudFormation's limits.
const (
	maxStackName = 128
	maxValue     = 4096
)

// Request is what the user asks for.
type Request struct {
	Stack      string
	Parameters map[string]string
}

// Setting is the value that a parameter will have.
type Setting struct {
	Key, Value string
	Origin     Origin
}

// Origin is where a value comes from.
type Origin string

// The origins, the strongest first.
const (
	Given   Origin = "given"
	Kept    Origin = "kept"
	Default Origin = "default"
)

// userKeys returns the parameters that a user may give, sorted.
func userKeys() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(providerTemplate().Parameters)), locatesCode)
}

// Validate finds what CloudFormation would refuse only after the bucket is made.
func (r Request) Validate() error {
	const longest = maxStackName - len(codeSuffix)
	if !regexp.MustCompile(`^[A-Za-z][A-Za-z0-9-]*$`).MatchString(r.Stack) || len(r.Stack) > longest {
		return fmt.Errorf("%s is not a stack's name: give at most %d letters, digits and hyphens, with a letter first", role.Quote(r.Stack), longest)
	}
	declared := providerTemplate().Parameters
	for _, key := range slices.Sorted(maps.Keys(r.Parameters)) {
		p, known := declared[key]
		value := r.Parameters[key]
		switch {
		case !known || locatesCode(key):
			return fmt.Errorf("the provider has no parameter %s: give one of %s", role.Quote(key), strings.Join(userKeys(), ", "))
		case len(value) > maxValue:
			return fmt.Errorf("%s has %d bytes, and CloudFormation allows at most %d", key, len(value), maxValue)
		case p.AllowedValues != nil && !slices.Contains(p.AllowedValues, value):
			return fmt.Errorf("%s is %s: it must be %s", key, role.Quote(value), strings.Join(p.AllowedValues, " or "))
		case !p.matches(value):
			return fmt.Errorf("%s is %s: it %s", key, role.Quote(value), p.ConstraintDescription)
		}
	}
	return nil
}

func (p parameter) matches(value string) bool {
	items := []string{value}
	if p.Type == "CommaDelimitedList" {
		items = strings.Split(value, ",")
	}
	pattern := regexp.MustCompile(p.AllowedPattern)
	return !slices.ContainsFunc(items, func(item string) bool { return !pattern.MatchString(item) })
}

// settings gives each parameter its value, when the stack now has present.
func (r Request) settings(present map[string]string) []Setting {
	declared := providerTemplate().Parameters
	var settings []Setting
	for _, key := range userKeys() {
		setting := Setting{key, declared[key].Default, Default}
		if value, ok := r.Parameters[key]; ok {
			setting = Setting{key, value, Given}
		} else if value, ok := present[key]; ok {
			setting = Setting{key, value, Kept}
		}
		settings = append(settings, setting)
	}
	return settings
}
