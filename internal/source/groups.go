package source

import (
	"slices"

	"github.com/ensureslr/ensure-slr/internal/stack"
)

// group holds stacks that must be checked together.
type group []*stack.Stack

func (g group) hasAccount() bool {
	return slices.ContainsFunc(g, func(st *stack.Stack) bool { return st.Account != "" })
}

// groupsOf puts each stack with those that it nests, follows or is deployed with.
// All whose accounts are known make one group, since they can name each other's roles.
func groupsOf(stacks []*stack.Stack) []group {
	links := linksOf(stacks)
	seen := map[*stack.Stack]bool{}
	var groups []group
	for _, first := range stacks {
		if seen[first] {
			continue
		}
		seen[first] = true
		g := group{first}
		for i := 0; i < len(g); i++ {
			for _, other := range links[g[i]] {
				if !seen[other] {
					seen[other] = true
					g = append(g, other)
				}
			}
		}
		groups = append(groups, g)
	}
	return groups
}

// linksOf returns, for each stack, enough others of its group to lead to them all.
func linksOf(stacks []*stack.Stack) map[*stack.Stack][]*stack.Stack {
	links := map[*stack.Stack][]*stack.Stack{}
	link := func(a, b *stack.Stack) {
		if b != nil {
			links[a] = append(links[a], b)
			links[b] = append(links[b], a)
		}
	}
	var lastWithAccount *stack.Stack
	lastIn := map[string]*stack.Stack{}
	for _, st := range stacks {
		for _, child := range st.Nested {
			link(st, child)
		}
		for _, earlier := range st.After {
			link(st, earlier)
		}
		if st.Deployment != "" {
			link(st, lastIn[st.Deployment])
			lastIn[st.Deployment] = st
		}
		if st.Account != "" {
			link(st, lastWithAccount)
			lastWithAccount = st
		}
	}
	return links
}
