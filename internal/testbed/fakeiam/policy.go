package fakeiam

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

const maxInlinePolicies = 10240

// Policy is an identity policy. It understands Allow, wildcards and
// StringEquals on iam:AWSServiceName; anything else allows nothing.
type Policy struct {
	Statement []struct {
		Effect           string
		Action, Resource oneOrMany
		Condition        map[string]map[string]oneOrMany
	}
	size int
}

type oneOrMany []string

func (o *oneOrMany) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		*o = make([]string, 1)
		return json.Unmarshal(data, &(*o)[0])
	}
	return json.Unmarshal(data, (*[]string)(o))
}

// PutPolicy sets an inline policy of a role.
func (a *Account) PutPolicy(roleName, policyName string, document []byte) error {
	p := Policy{size: len(strings.Join(strings.Fields(string(document)), ""))}
	if err := json.Unmarshal(document, &p); err != nil {
		return fmt.Errorf("MalformedPolicyDocument: %w", err)
	}

	a.mu.Lock()
	defer a.mu.Unlock()
	total := p.size
	for name, other := range a.policies[roleName] {
		if name != policyName {
			total += other.size
		}
	}
	if total > maxInlinePolicies {
		return errors.New("LimitExceeded: Maximum policy size of 10240 bytes exceeded")
	}
	if a.policies[roleName] == nil {
		a.policies[roleName] = map[string]Policy{}
	}
	a.policies[roleName][policyName] = p
	return nil
}

// DeletePolicy removes an inline policy of a role.
func (a *Account) DeletePolicy(roleName, policyName string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	delete(a.policies[roleName], policyName)
}

// Allows reports whether a role may take an action. The service is the value
// of iam:AWSServiceName, or "" if the request has none.
func (a *Account) Allows(roleName, action, resource, service string) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.allows(roleName, action, resource, service)
}

func (a *Account) allows(roleName, action, resource, service string) bool {
	for _, p := range a.policies[roleName] {
		for _, s := range p.Statement {
			if s.Effect == "Allow" && s.Action.match(action) && s.Resource.match(resource) &&
				(s.Condition == nil || service != "" && slices.Contains(s.Condition["StringEquals"]["iam:AWSServiceName"], service)) {
				return true
			}
		}
	}
	return roleName == Admin
}

func (a *Account) authorise(req request, resource, shown string) *failure {
	action := "iam:" + req.Action
	var why string
	if a.Deny != nil {
		why = a.Deny(req.Call)
	}
	if why == "" && !a.allows(req.caller, action, resource, req.Params.Get("AWSServiceName")) {
		why = "because no identity-based policy allows the " + action + " action"
	}
	if why == "" {
		return nil
	}
	return fail(http.StatusForbidden, "AccessDenied",
		"User: arn:%s:sts::%s:assumed-role/%s/session is not authorized to perform: %s on resource: %s %s",
		a.Partition, a.ID, req.caller, action, shown, why)
}

func (o oneOrMany) match(text string) bool {
	return slices.ContainsFunc(o, func(pattern string) bool { return glob(pattern, text) })
}

func glob(pattern, text string) bool {
	literal, rest, star := strings.Cut(pattern, "*")
	text, ok := strings.CutPrefix(text, literal)
	if !ok || !star {
		return ok && text == ""
	}
	for i := range len(text) + 1 {
		if glob(rest, text[i:]) {
			return true
		}
	}
	return false
}
