package check

import (
	"cmp"
	"strings"

	"github.com/ensureslr/ensure-slr/internal/template"
)

// namedRole is an ordinary role under one of the names that it may have.
type namedRole struct {
	stack    *subject
	resource *template.Resource
	id       string // of the role, which for SAM's own is not the resource's
	name     string // empty if it is generated or cannot be compared
	line     int
	when     template.Assumptions
	paths    []template.Choice
}

// findNames returns the template's roles, in order.
func findNames(t *template.Template) []namedRole {
	var all []namedRole
	for _, r := range t.Resources {
		id, pathProperty := r.ID, "Path"
		if r.Type == typeSAMFunction && r.Properties.Get("Role") == nil {
			id, pathProperty = r.ID+"Role", "RolePath"
		} else if r.Type != typeRole {
			continue
		}
		paths := value(t, r, pathProperty)
		for _, name := range value(t, r, "RoleName") {
			named := namedRole{resource: r, id: id, line: name.Line, when: name.When, paths: paths}
			if !strings.Contains(name.Text, template.Unknown) {
				named.name = name.Text
			}
			all = append(all, named)
		}
	}
	return all
}

// pathOf returns the path that a choice of the Path property gives a role.
func pathOf(c template.Choice) string {
	if c.Kind == template.Opaque {
		return template.Unknown
	}
	return cmp.Or(c.Text, "/")
}

// roleKey is a role's name, in lower case, among the stacks that it can be
// compared in: one stack, those nested in one, or those of one account.
type roleKey struct {
	stack   *subject
	root    *subject
	account string
	name    string
}

// roleIndex holds the roles of all stacks, in order.
type roleIndex map[roleKey][]namedRole

func (c *Checker) indexRoles() roleIndex {
	index := roleIndex{}
	add := func(key roleKey, r namedRole) {
		if len(index[key]) < maxAlternatives {
			index[key] = append(index[key], r)
		}
	}
	for _, s := range c.subjects {
		for _, r := range s.names() {
			r.stack = s
			add(s.localKey("${"+r.id+"}"), r)
			if r.name != "" {
				add(s.localKey(r.name), r)
			}
			if s.portable(r) {
				add(s.accountKey(s.root().Account, r.name), r)
			}
		}
	}
	return index
}

func (s *subject) localKey(name string) roleKey {
	return roleKey{stack: s, name: strings.ToLower(name)}
}

// accountKey is for the roles of an account. If that is not known, only the
// stacks that are nested in one root surely share it.
func (s *subject) accountKey(account, name string) roleKey {
	key := roleKey{account: account, name: strings.ToLower(name)}
	if account == "" {
		key.root = s.root()
	}
	return key
}

var accountWide = strings.NewReplacer(thisAccount, "", "${AWS::Partition}", "")

// portable reports whether a role surely exists, under a name that means the
// same in every stack of the account.
func (s *subject) portable(r namedRole) bool {
	return r.name != "" && len(r.when) == 0 && template.Known(accountWide.Replace(r.name)) && s.unconditional()
}
