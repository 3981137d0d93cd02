package check

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/template"
)

const typeRole = "AWS::IAM::Role"

// namedRole is a name and path that an ordinary role of the template may have.
type namedRole struct {
	id, name, path string
	line           int
	when           template.Assumptions
}

// findNames indexes the template's roles by lower-case name, and by reference.
func findNames(t *template.Template) map[string][]namedRole {
	index := map[string][]namedRole{}
	for _, r := range t.Resources {
		for _, named := range rolesOf(t, r) {
			byRef := named
			byRef.name = "${" + named.id + "}"
			for _, n := range []namedRole{named, byRef} {
				index[strings.ToLower(n.name)] = append(index[strings.ToLower(n.name)], n)
			}
		}
	}
	return index
}

// rolesOf returns what r's role may be. Its name is empty if it is generated or
// cannot be compared.
func rolesOf(t *template.Template, r *template.Resource) []namedRole {
	id, pathProperty := r.ID, "Path"
	if r.Type == "AWS::Serverless::Function" && r.Properties.Get("Role") == nil {
		id, pathProperty = r.ID+"Role", "RolePath"
	} else if r.Type != typeRole {
		return nil
	}

	var all []namedRole
	for _, name := range property(t, r, "RoleName") {
		for _, path := range template.Given(name.When, t.Find(r.Properties, pathProperty)) {
			named := namedRole{id: id, path: cmp.Or(path.Text, "/"), line: name.Line, when: path.When}
			if path.Kind == template.Opaque {
				named.path = template.Unknown
			}
			if !strings.Contains(name.Text, template.Unknown) {
				named.name = name.Text
			}
			all = append(all, named)
		}
	}
	return all
}

func duplicateRoleName(s *subject) {
	earlier := map[string][]namedRole{}
	ours := map[string]string{}
	for _, r := range s.Template.Resources {
		for _, named := range rolesOf(s.Template, r) {
			key := strings.ToLower(named.name)
			if key == "" {
				continue
			}
			// Only these placeholders mean the same in every stack of an account.
			portable := template.Known(strings.NewReplacer(thisAccount, "", "${AWS::Partition}", "").Replace(named.name)) &&
				len(named.when) == 0 && s.unconditional()

			var other string
			if i := slices.IndexFunc(earlier[key], func(e namedRole) bool { return e.id != named.id && e.when.Coincide(named.when) }); i >= 0 {
				other = earlier[key][i].id
			} else if portable {
				other = s.accountNames[key]
			}
			if other != "" {
				s.find(r, named.line, `has the same name as %s; IAM ignores paths and letter case, and says "Role with name %s already exists". `+
					"Rename it, say to %s", other, named.name, distinctName(named))
				break
			}

			earlier[key] = append(earlier[key], named)
			if portable {
				ours[key] = named.id + " in " + s.Name
			}
		}
	}
	maps.Copy(s.accountNames, ours)
}

// distinctName adds a hash of the path, within IAM's limit on length.
func distinctName(r namedRole) string {
	sum := sha256.Sum256([]byte(r.path))
	suffix := fmt.Sprintf("-%x", sum[:4])
	if !template.Known(r.name) {
		return r.name + suffix
	}
	return r.name[:min(len(r.name), role.MaxNameLength-len(suffix))] + suffix
}
