package fakeiam

import (
	"maps"
	"slices"
	"strings"
)

// pageSize is how many roles ListRoles gives by default.
const pageSize = 100

// listRoles gives one page. Its marker is the key of the first role that is left.
func (a *Account) listRoles(req request) (result, *failure) {
	if failed := a.authorise(req, a.ARN("/", ""), a.ARN("/", "")); failed != nil {
		return result{}, failed
	}
	page := result{Roles: &rolesXML{}, IsTruncated: new(false)}
	for _, key := range slices.Sorted(maps.Keys(a.versions)) {
		r := a.readable(key)
		if r == nil || key < req.Params.Get("Marker") || !strings.HasPrefix(r.Path, req.Params.Get("PathPrefix")) {
			continue
		}
		if len(page.Roles.Members) == pageSize {
			page.IsTruncated = new(true)
			page.Marker = key
			break
		}
		page.Roles.Members = append(page.Roles.Members, a.roleXML(r))
	}
	return page, nil
}

type rolesXML struct {
	Members []*roleXML `xml:"member"`
}
