package template

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

// The test works out each condition itself, without a proof.
func TestSimplifyKeepsTheMeaning(t *testing.T) {
	template := fromYAML(t, "Parameters: {P: {AllowedValues: [a, x]}}"+conditions+"Resources: {}")
	var worlds []Assumptions
	for i := range 4 {
		a, b := i&1 == 0, i&2 == 0
		world := Assumptions{"${P}": map[bool]string{true: "a", false: "x"}[a]}
		for name, holds := range map[string]bool{"A": a, "B": b, "Both": a && b, "Either": a || b, "NotA": !a} {
			world[conditionPrefix+name] = fmt.Sprint(holds)
		}
		worlds = append(worlds, world)
	}

	random := rand.New(rand.NewPCG(1, 0))
	for range 2000 {
		sets := make([]Assumptions, 1+random.IntN(5))
		for i := range sets {
			sets[i] = Assumptions{}
			facts := worlds[random.IntN(len(worlds))].facts()
			for range 1 + random.IntN(3) {
				f := facts[random.IntN(len(facts))]
				sets[i][f.name] = f.value
			}
		}
		simple := template.Simplify(sets)
		for _, world := range worlds {
			if slices.ContainsFunc(simple, world.Includes) != slices.ContainsFunc(sets, world.Includes) || len(simple) > len(sets) {
				t.Fatalf("%v became %v, which differs if %v", sets, simple, world)
			}
		}
		if template.Exhausted() {
			t.Fatalf("%v went round until the budget was spent", sets)
		}
	}
}
