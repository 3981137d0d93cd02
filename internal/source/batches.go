package source

import (
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/ensureslr/ensure-slr/internal/stack"
)

// EachBatch restores the templates a few groups at a time, so that memory follows
// the largest group and not all the inputs. It calls visit with each batch, in which
// the stacks that are only there because they may affect the others are ReadOnly.
// Each of the Stacks is in one batch without being so.
func (in Inputs) EachBatch(visit func(stacks []*stack.Stack)) error {
	all := slices.Concat(in.Stacks, in.Context)
	groups := groupsOf(all)

	// Any stack may lie beside a native role, or name a role in a known account.
	var withAccount group
	if i := slices.IndexFunc(groups, group.hasAccount); i >= 0 {
		withAccount = groups[i]
	}
	if err := in.restore(withAccount); err != nil {
		return err
	}
	staysWhole := setOf(withAccount)
	shared := setOf(withAccount)
	for _, st := range all {
		if hasNativeRole(st.Template) {
			shared[st] = true
		}
	}

	// Each batch pays for the shared stacks again, so it must not be small beside them.
	const outlineSize = 200
	for _, batch := range in.batches(groups, in.sizeOf(withAccount)+outlineSize*len(shared)) {
		if err := in.restore(batch); err != nil {
			return err
		}
		inBatch := setOf(batch)
		var stacks []*stack.Stack
		for _, st := range all {
			st.ReadOnly = !inBatch[st]
			if inBatch[st] || shared[st] {
				stacks = append(stacks, st)
			}
		}
		visit(stacks)
		for _, st := range batch {
			if f := in.fileOf[st]; f != nil && !staysWhole[st] {
				f.outline()
			}
		}
	}
	return nil
}

// batches joins groups until their text is over the limit by some bytes. It leaves
// out the groups that are only context.
func (in Inputs) batches(groups []group, extra int) []group {
	asked := setOf(in.Stacks)
	var batches []group
	size := 0
	for _, g := range groups {
		if !slices.ContainsFunc(g, func(st *stack.Stack) bool { return asked[st] }) {
			continue
		}
		if len(batches) == 0 || in.limit > 0 && size >= in.limit+extra {
			batches = append(batches, nil)
			size = 0
		}
		batches[len(batches)-1] = append(batches[len(batches)-1], g...)
		size += in.sizeOf(g)
	}
	return batches
}

func (in Inputs) sizeOf(g group) int {
	size := 0
	for _, st := range g {
		if f := in.fileOf[st]; f != nil {
			size += f.size
		}
	}
	return size
}

func (in Inputs) restore(g group) error {
	var readers errgroup.Group
	readers.SetLimit(runtime.GOMAXPROCS(0))
	for _, st := range g {
		if f := in.fileOf[st]; f != nil {
			readers.Go(f.restore)
		}
	}
	return readers.Wait()
}

func setOf(stacks []*stack.Stack) map[*stack.Stack]bool {
	set := map[*stack.Stack]bool{}
	for _, st := range stacks {
		set[st] = true
	}
	return set
}
