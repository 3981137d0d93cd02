package check

import (
	"crypto/sha256"
	"fmt"

	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/template"
)

var duplicateRoleName = Rule{
	Name:    ruleDuplicateName,
	Summary: "Two roles in one account have the same name",
	Help:    "A role's name is unique in its account, whatever its path and letter case, so the second role cannot be created. Rename one of them.",
	check: func(s *subject, _ []Need) (found []Finding) {
		var last *template.Resource // One finding a role is enough.
		for _, named := range s.names() {
			if other := s.namesake(named); other != "" && named.resource != last {
				last = named.resource
				found = append(found, s.finding(named.resource, named.line, advice{template: "Rename it, for example to " + distinctName(named) + "."},
					`This role has the same name as %s. IAM ignores paths and letter case, and says "Role with name %s already exists".`, other, named.name))
			}
		}
		return found
	},
}

// namesake names an earlier role that has the same name whenever this one exists.
func (s *subject) namesake(named namedRole) string {
	if named.name == "" {
		return ""
	}
	index := s.checker.roles()
	for _, other := range index[s.localKey(named.name)] {
		if other.resource.Compare(named.resource) < 0 && other.when.Coincide(named.when) {
			return other.resource.Label()
		}
	}
	if others := index[s.accountKey(s.root().Account, named.name)]; s.portable(named) && len(others) > 0 && others[0].stack != s {
		return others[0].resource.Label() + " in " + others[0].stack.Name
	}
	return ""
}

// distinctName adds a hash of the path, within IAM's limit on length.
func distinctName(r namedRole) string {
	sum := sha256.Sum256([]byte(pathOf(r.paths[0])))
	suffix := fmt.Sprintf("-%x", sum[:4])
	if !template.Known(r.name) {
		return r.name + suffix
	}
	return r.name[:min(len(r.name), role.MaxNameLength-len(suffix))] + suffix
}
