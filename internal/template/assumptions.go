package template

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Assumptions are the values of conditions and parameters that lead to a Choice.
// A key is the placeholder of a parameter, or is made by conditionIs or isNoneOf.
// Assumptions are shared, and never changed.
type Assumptions map[string]string

const (
	conditionPrefix = "condition "
	noneOfPrefix    = "none of "
	separator       = "\x00"
)

// fact is one assumption.
type fact struct{ name, value string }

func conditionIs(name string, holds bool) fact {
	return fact{conditionPrefix + name, strconv.FormatBool(holds)}
}

// condition returns the name of the condition that the fact is about, if any.
func (f fact) condition() (name string, holds, ok bool) {
	name, ok = strings.CutPrefix(f.name, conditionPrefix)
	return name, f.value == "true", ok
}

// isNoneOf is the fact that some text, such as a placeholder, has none of some values.
func isNoneOf(text string, values []string) fact {
	return fact{noneOfPrefix + text + separator + strings.Join(values, separator), "true"}
}

// noneOf is the reverse of isNoneOf.
func (f fact) noneOf() (text string, values []string, ok bool) {
	rest, ok := strings.CutPrefix(f.name, noneOfPrefix)
	if !ok {
		return "", nil, false
	}
	parts := strings.Split(rest, separator)
	return parts[0], parts[1:], true
}

// assume returns the set of one assumption, which many choices share.
func (t *Template) assume(f fact) Assumptions {
	if t.assumed[f] == nil {
		t.assumed[f] = Assumptions{f.name: f.value}
	}
	return t.assumed[f]
}

// facts returns the assumptions in a fixed order.
func (a Assumptions) facts() []fact {
	var all []fact
	for _, name := range slices.Sorted(maps.Keys(a)) {
		all = append(all, fact{name, a[name]})
	}
	return all
}

// And returns both sets together, or false if they contradict each other.
func (a Assumptions) And(b Assumptions) (Assumptions, bool) {
	if len(a) < len(b) {
		a, b = b, a
	}
	shared, ok := a.compare(b)
	if !ok || shared == len(b) {
		return a, ok
	}
	both := maps.Clone(a)
	maps.Copy(both, b)
	return both, true
}

// Without returns the assumptions that are not about anything in other.
func (a Assumptions) Without(other Assumptions) Assumptions {
	rest := maps.Clone(a)
	for name := range other {
		delete(rest, name)
	}
	return rest
}

// Allows reports whether two sets do not contradict each other.
func (a Assumptions) Allows(b Assumptions) bool {
	_, ok := a.compare(b)
	return ok
}

// Includes reports whether a makes every assumption that b makes.
func (a Assumptions) Includes(b Assumptions) bool {
	shared, ok := a.compare(b)
	return ok && shared == len(b)
}

// Coincide reports whether one set includes the other. Only then do they surely
// hold together: conditions with different names may exclude each other.
func (a Assumptions) Coincide(b Assumptions) bool { return a.Includes(b) || b.Includes(a) }

// compare counts the assumptions that both make, unless they contradict each other.
func (a Assumptions) compare(b Assumptions) (shared int, ok bool) {
	if len(a) == 0 {
		return 0, true
	}
	for name, value := range b {
		other, made := a[name]
		if !made {
			continue
		}
		if other != value {
			return 0, false
		}
		shared++
	}
	return shared, true
}

// Conditions returns the assumptions about conditions, without those about parameters.
func (a Assumptions) Conditions() Assumptions {
	conditions := maps.Clone(a)
	maps.DeleteFunc(conditions, func(name, _ string) bool { return !strings.HasPrefix(name, conditionPrefix) })
	return conditions
}
