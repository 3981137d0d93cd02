package fakeiam

import (
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// maxTags is IAM's quota for a role. The message for passing it is not recorded.
const maxTags = 50

// limits are the constraints in IAM's API model.
var limits = map[string]struct {
	pattern *regexp.Regexp
	length  int
}{
	"AWSServiceName":      {regexp.MustCompile(`^[\w+=,.@-]+$`), 128},
	"CustomSuffix":        {regexp.MustCompile(`^[\w+=,.@-]+$`), 64},
	"RoleName":            {regexp.MustCompile(`^[\w+=,.@-]+$`), 64},
	"Description":         {regexp.MustCompile(`^[\t\n\r -~¡-ÿ]*$`), 1000},
	"Tags.member.1.Key":   {regexp.MustCompile(`^[\pL\pZ\pN_.:/=+\-@]+$`), 128},
	"Tags.member.1.Value": {regexp.MustCompile(`^[\pL\pZ\pN_.:/=+\-@]*$`), 256},
}

type roleXML struct {
	Path, RoleName, Arn, CreateDate string
	RoleID                          string   `xml:"RoleId"`
	Description                     string   `xml:",omitempty"`
	Tags                            []tagXML `xml:"Tags>member,omitempty"`
}

type tagXML struct{ Key, Value string }

func (a *Account) act(req request) (result, *failure) {
	for name, limit := range limits {
		value := req.Params.Get(name)
		if req.Params.Has(name) && (!limit.pattern.MatchString(value) || utf8.RuneCountInString(value) > limit.length) {
			return result{}, fail(http.StatusBadRequest, "ValidationError", "Value at '%s' failed to satisfy constraint", name)
		}
	}
	if a.Refuse != nil && a.Refuse(req.Call) != "" {
		return result{}, fail(http.StatusBadRequest, "InvalidInput", "%s", a.Refuse(req.Call))
	}

	switch req.Action {
	case "GetCallerIdentity": // STS speaks the same protocol.
		return result{Account: a.ID}, nil
	case "CreateServiceLinkedRole":
		return a.create(req)
	case "ListRoles":
		return a.listRoles(req)
	case "GetServiceLinkedRoleDeletionStatus":
		return a.deletionStatus(req)
	}

	r, failed := a.find(req, req.Params.Get("RoleName"))
	if failed != nil {
		return result{}, failed
	}
	switch req.Action {
	case "GetRole":
		out := a.roleXML(r)
		out.Description = r.Description
		for _, key := range slices.Sorted(maps.Keys(r.Tags)) {
			out.Tags = append(out.Tags, tagXML{key, r.Tags[key]})
		}
		return result{Role: out}, nil
	case "UpdateRole":
		if req.Params.Has("Description") {
			r.Description = req.Params.Get("Description")
		}
	case "TagRole":
		tags := maps.Clone(r.Tags)
		for i := 1; req.Params.Has(fmt.Sprintf("Tags.member.%d.Key", i)); i++ {
			tags[req.Params.Get(fmt.Sprintf("Tags.member.%d.Key", i))] = req.Params.Get(fmt.Sprintf("Tags.member.%d.Value", i))
		}
		if len(tags) > maxTags {
			return result{}, fail(http.StatusConflict, "LimitExceeded", "The number of tags has reached the maximum limit.")
		}
		r.Tags = tags
	case "UntagRole":
		for i := 1; req.Params.Has(fmt.Sprintf("TagKeys.member.%d", i)); i++ {
			delete(r.Tags, req.Params.Get(fmt.Sprintf("TagKeys.member.%d", i)))
		}
	case "DeleteServiceLinkedRole":
		return a.startDeletion(r)
	default:
		return result{}, fail(http.StatusBadRequest, "InvalidAction", "Could not find operation %s", req.Action)
	}
	a.wrote(r.Name)
	return result{}, nil
}

func (a *Account) create(req request) (result, *failure) {
	principal, suffix := req.Params.Get("AWSServiceName"), req.Params.Get("CustomSuffix")
	service, ok := a.Services[principal]
	if !ok {
		return result{}, fail(http.StatusForbidden, "AccessDenied", "Cannot find Service Linked Role template for %s", principal)
	}
	path, name := "/aws-service-role/"+principal+"/", service.RoleName
	if suffix != "" {
		name += "_" + suffix
	}

	// Whether a denial comes before "taken" is not recorded; this is the harder case.
	if failed := a.authorise(req, a.ARN(path, name), a.ARN(path, name)); failed != nil {
		return result{}, failed
	}
	if suffix != "" && !service.TakesSuffix {
		return result{}, fail(http.StatusBadRequest, "InvalidInput", "Custom suffix is not allowed for %s", principal)
	}
	if _, taken := a.roles[strings.ToLower(name)]; taken {
		return result{}, fail(http.StatusBadRequest, "InvalidInput",
			"Service role name %s has been taken in this account, please try a different suffix.", name)
	}

	r := a.add(path, name)
	r.Description = req.Params.Get("Description")
	a.wrote(name)
	a.Skew += a.TimeLapse
	return result{Role: a.roleXML(r)}, nil
}

// find authorises a call on a role. A missing role has no path to authorise.
func (a *Account) find(req request, name string) (*Role, *failure) {
	r := a.writable(name)
	if req.IsRead() {
		r = a.readable(name)
	}
	if r != nil {
		return r, a.authorise(req, a.ARN(r.Path, r.Name), "role "+name)
	}
	if failed := a.authorise(req, a.ARN("/", name), "role "+name); failed != nil {
		return nil, failed
	}
	return nil, fail(http.StatusNotFound, "NoSuchEntity", "The role with name %s cannot be found.", name)
}

func (a *Account) roleXML(r *Role) *roleXML {
	return &roleXML{
		Path:       r.Path,
		RoleName:   r.Name,
		RoleID:     r.ID,
		Arn:        a.ARN(r.Path, r.Name),
		CreateDate: r.Created.UTC().Format(time.RFC3339),
	}
}
