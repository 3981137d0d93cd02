package template

import (
	"maps"
	"slices"
)

// Simplify returns as few sets of assumptions as it can find, of which one holds
// exactly when one of those given does.
func (t *Template) Simplify(sets []Assumptions) []Assumptions {
	sets = distinct(sets)
	// The rest compares every pair, and only makes the result shorter.
	if len(sets) > MaxChoices {
		return sets
	}
	sets = t.withoutImplied(sets)
	for {
		merged, ok := t.merge(sets)
		if !ok {
			return sets
		}
		shorter := t.withoutImplied(append(sets, merged))
		if countFacts(shorter) >= countFacts(sets) {
			return sets
		}
		sets = shorter
	}
}

func countFacts(sets []Assumptions) int {
	count := 0
	for _, set := range sets {
		count += len(set)
	}
	return count
}

func distinct(sets []Assumptions) []Assumptions {
	var all []Assumptions
	seen := map[string]bool{}
	for _, set := range sets {
		if len(set) == 0 {
			return []Assumptions{nil}
		}
		if key := set.key(); !seen[key] {
			seen[key] = true
			all = append(all, set)
		}
	}
	return all
}

func (a Assumptions) key() string {
	var key []byte
	for _, f := range a.facts() {
		key = append(key, f.name+separator+f.value+separator...)
	}
	return string(key)
}

// withoutImplied drops each set that holds only when another does.
func (t *Template) withoutImplied(sets []Assumptions) []Assumptions {
	var kept []Assumptions
	for _, set := range sets {
		if slices.ContainsFunc(kept, func(other Assumptions) bool { return t.Implies(set, other) }) {
			continue
		}
		kept = slices.DeleteFunc(kept, func(other Assumptions) bool { return t.Implies(other, set) })
		kept = append(kept, set)
	}
	return kept
}

// merge looks for sets that differ in one name only, and give it every value that
// it can have. It returns what they have in common.
func (t *Template) merge(sets []Assumptions) (Assumptions, bool) {
	for _, set := range sets {
		for _, f := range set.facts() {
			values := t.valuesOf(f)
			lacks := func(value string) bool {
				variant := maps.Clone(set)
				variant[f.name] = value
				return !slices.ContainsFunc(sets, variant.Includes)
			}
			if len(values) > 0 && !slices.ContainsFunc(values, lacks) {
				return set.Without(Assumptions{f.name: f.value}), true
			}
		}
	}
	return nil, false
}

// valuesOf returns every value that a fact's name can have, or none if that is not known.
func (t *Template) valuesOf(f fact) []string {
	if _, _, ok := f.condition(); ok {
		return []string{"true", "false"}
	}
	name, _ := placeholderName(f.name)
	return t.parameter(name).allowed
}
