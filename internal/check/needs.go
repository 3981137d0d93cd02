package check

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// Level says how much a resource needs a role to exist beforehand.
type Level string

// The levels.
const (
	// Required means that AWS does not create the role, or that first use is
	// known to fail.
	Required Level = "required"
	// Automatic means that AWS creates the role if the deployer may.
	Automatic Level = "automatic"
)

// Need is a role that a stack needs.
type Need struct {
	role.Spec
	Level Level // Required if any use is
	Uses  []Use
	// DeclaredBy holds the logical IDs that declare the role.
	DeclaredBy []string
	// Provided is true if the role is there before the stack's deploy starts.
	Provided bool
}

// Use is one resource's need of a role.
type Use struct {
	Resource *template.Resource
	Level    Level
	Why      string
	// Ordered is true if the resource waits for the role.
	Ordered bool

	says string // AWS's error without the role, where it is known
}

// Declared reports whether anything sees to the role.
func (n Need) Declared() bool { return n.Provided || len(n.DeclaredBy) > 0 }

func (s *subject) findNeeds() {
	needs := map[role.Spec]*Need{}
	add := func(spec role.Spec, use Use) {
		if needs[spec] == nil {
			needs[spec] = &Need{Spec: spec, Level: Automatic}
		}
		needs[spec].add(use)
	}

	for _, line := range s.Template.Hidden {
		s.note(Note{Line: line, Level: Required, Message: "a macro adds resources that cannot be seen: check the processed template too"})
	}
	arns := s.arns
	for _, r := range s.Template.Resources {
		s.triggerNeeds(r, add)
		for ; len(arns) > 0 && arns[0].resource == r; arns = arns[1:] {
			s.arnNeeds(arns[0], add)
		}
	}

	for _, spec := range slices.SortedFunc(maps.Keys(needs), func(a, b role.Spec) int {
		return cmp.Or(cmp.Compare(a.Service, b.Service), cmp.Compare(a.Suffix, b.Suffix))
	}) {
		need, declarers := needs[spec], s.declarers(spec)
		need.DeclaredBy, need.Provided = ids(declarers), s.provided(spec, map[*subject]bool{})
		after := s.graph.after(declarers)
		for i := range need.Uses {
			need.Uses[i].Ordered = need.Provided || after[need.Uses[i].Resource]
		}
		s.Needs = append(s.Needs, *need)
	}
}

// add keeps one use a resource, the first of its highest level. A resource's
// uses arrive together.
func (n *Need) add(use Use) {
	if use.Level == Required {
		n.Level = Required
	}
	if last := len(n.Uses) - 1; last < 0 || n.Uses[last].Resource != use.Resource {
		n.Uses = append(n.Uses, use)
	} else if n.Uses[last].Level == Automatic && use.Level == Required {
		n.Uses[last] = use
	}
}

func (s *subject) triggerNeeds(r *template.Resource, add func(role.Spec, Use)) {
	// One unknown property may leave many roles in doubt; it gets one note.
	var doubted []string
	doubt := Note{Resource: r.ID, Line: r.Line, Level: Automatic}
	for _, trigger := range triggersByType()[r.Type] {
		service := trigger.service + ".amazonaws.com"
		switch trigger.when.test(s.Template, r) {
		case yes:
			why := strings.TrimSpace(r.Type + " " + trigger.when.text)
			add(role.Spec{Service: service}, Use{Resource: r, Level: trigger.level, Why: why, says: errorWithout[trigger.service]})
		case maybe:
			if !slices.Contains(doubted, service) && len(s.declarers(role.Spec{Service: service})) == 0 {
				doubted = append(doubted, service)
				doubt.Message = trigger.when.text
				if trigger.level == Required {
					doubt.Level = Required
				}
			}
		case no:
		}
	}
	if len(doubted) > 0 {
		doubt.Services = doubted
		doubt.Message = fmt.Sprintf("cannot tell whether this is an %s %s, so it may need the role of %s",
			r.Type, doubt.Message, strings.Join(doubted, ", "))
		s.note(doubt)
	}
}

func undeclaredRole(s *subject) {
	for _, need := range s.Needs {
		if need.Declared() {
			continue
		}
		i := slices.IndexFunc(s.declarations, func(d declaration) bool { return d.mayBe(need.Spec) })
		for _, use := range need.Uses {
			switch {
			case use.Level != Required:
			case i >= 0:
				s.note(Note{Resource: use.Resource.ID, Line: use.Resource.Line, Message: fmt.Sprintf(
					"needs the role of %s; cannot tell whether %s declares it", need.Spec, s.declarations[i].resource.ID)})
			default:
				s.find(use.Resource, 0, "needs the role of %s, which is not declared: %s. Declare the role and depend on it",
					need.Spec, use.failure())
			}
		}
	}
}

func unorderedRole(s *subject) {
	for _, need := range s.Needs {
		for _, use := range need.Uses {
			if use.Level == Required && need.Declared() && !use.Ordered {
				s.find(use.Resource, 0, "does not wait for the role of %s: %s. Add DependsOn: %s",
					need.Spec, use.failure(), need.DeclaredBy[0])
			}
		}
	}
}

func (u Use) failure() string {
	if u.says == "" {
		return "it can fail in a new account"
	}
	return fmt.Sprintf("in a new account AWS can say %q", u.says)
}
