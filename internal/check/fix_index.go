package check

import (
	"github.com/ensureslr/ensure-slr/internal/plan"
	"github.com/ensureslr/ensure-slr/internal/role"
)

// fixIndex is the plan of "slr fix" for one stack, by the logical IDs of its resources.
type fixIndex struct {
	declares bool // it adds a role
	waits    map[string][]string
	blocked  map[resourceRole]plan.Blocked
}

type resourceRole struct {
	id   string
	spec role.Spec
}

func indexFix(p plan.Plan) fixIndex {
	index := fixIndex{declares: len(p.Declare) > 0, waits: map[string][]string{}, blocked: map[resourceRole]plan.Blocked{}}
	for _, w := range p.Waits {
		index.waits[w.Resource] = append(index.waits[w.Resource], w.For)
	}
	for _, b := range p.Blocked {
		index.blocked[resourceRole{b.Resource, b.Role}] = b
	}
	return index
}
