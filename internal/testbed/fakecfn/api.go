package fakecfn

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// result holds the members of every action's result.
type result struct {
	XMLName      xml.Name
	Account      string       `xml:",omitempty"`
	StackID      string       `xml:"StackId,omitempty"`
	Stacks       []stackXML   `xml:"Stacks>member"`
	TemplateBody string       `xml:",omitempty"`
	Events       []stackEvent `xml:"StackEvents>member"`
	NextToken    string       `xml:",omitempty"`
}

type stackXML struct {
	ID         string         `xml:"StackId"`
	Name       string         `xml:"StackName"`
	Status     string         `xml:"StackStatus"`
	Parameters []parameterXML `xml:"Parameters>member"`
	Outputs    []outputXML    `xml:"Outputs>member"`
}

type (
	parameterXML struct{ ParameterKey, ParameterValue string }
	outputXML    struct{ OutputKey, OutputValue string }
)

// TakeCalls returns the API actions called since it last returned.
func (c *Cloud) TakeCalls() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	calls := c.calls
	c.calls = nil
	return calls
}

func (c *Cloud) admit(action string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.calls = append(c.calls, action)
	return !slices.Contains(c.Deny, action)
}

// ServeQuery answers a call to CloudFormation or STS.
func (c *Cloud) ServeQuery(w http.ResponseWriter, r *http.Request) {
	action := r.PostFormValue("Action")
	if !c.admit(action) {
		refuse(w, http.StatusForbidden, "AccessDenied", "User is not authorized to perform: "+action)
		return
	}
	res, err := c.act(action, r.PostForm)
	if err != nil {
		refuse(w, http.StatusBadRequest, "ValidationError", err.Error())
		return
	}
	res.XMLName.Local = action + "Result"
	_ = xml.NewEncoder(w).Encode(struct {
		XMLName xml.Name
		Result  result
	}{xml.Name{Local: action + "Response"}, res})
}

func refuse(w http.ResponseWriter, status int, code, message string) {
	w.WriteHeader(status)
	_ = xml.NewEncoder(w).Encode(struct {
		XMLName xml.Name `xml:"ErrorResponse"`
		Code    string   `xml:"Error>Code"`
		Message string   `xml:"Error>Message"`
	}{Code: code, Message: message})
}

//nolint:staticcheck,revive // These are AWS's own texts.
func (c *Cloud) act(action string, form url.Values) (result, error) {
	if action == "GetCallerIdentity" {
		return result{Account: c.IAM.ID}, nil
	}
	name, byID := form.Get("StackName"), false
	if parts := strings.Split(name, "/"); len(parts) == 3 {
		name, byID = parts[1], true
	}
	s := c.Stack(name)
	c.mu.Lock()
	id, now := s.id, s.shown
	c.mu.Unlock()

	// A deleted stack is found only by its ID.
	exists := now.status != "" && (now.status != "DELETE_COMPLETE" || byID)
	switch {
	case action == "CreateStack" && exists:
		return result{}, fmt.Errorf("Stack [%s] already exists", name)
	case action == "CreateStack":
		return s.start(form, &template{})
	case !exists:
		return result{}, fmt.Errorf("Stack with id %s does not exist", name)
	}
	switch action {
	case "UpdateStack":
		if !slices.Contains([]string{"CREATE_COMPLETE", "UPDATE_COMPLETE", "UPDATE_ROLLBACK_COMPLETE"}, now.status) {
			return result{}, fmt.Errorf("Stack:%s is in %s state and can not be updated.", id, now.status)
		}
		return s.start(form, now.template)
	case "DeleteStack":
		_ = s.Delete() // Its status tells of a failure.
		return result{}, nil
	case "DescribeStacks":
		return result{Stacks: []stackXML{now.describe(id, name)}}, nil
	case "GetTemplate":
		return result{TemplateBody: cmp.Or(now.template.processed, now.template.source)}, nil
	case "DescribeStackEvents":
		return now.page(form.Get("NextToken")), nil
	}
	return result{}, errors.New("the fake lacks " + action)
}

func (s shown) describe(id, name string) stackXML {
	stack := stackXML{ID: id, Name: name, Status: s.status}
	for key, value := range s.template.given {
		stack.Parameters = append(stack.Parameters, parameterXML{key, value})
	}
	for key, value := range s.outputs {
		stack.Outputs = append(stack.Outputs, outputXML{key, value})
	}
	return stack
}

// page returns a few events, the newest first. The token counts those that are left.
func (s shown) page(token string) result {
	const size = 3
	end, err := strconv.Atoi(token)
	if err != nil {
		end = len(s.events)
	}
	res := result{Events: slices.Clone(s.events[max(end-size, 0):end])}
	slices.Reverse(res.Events)
	if end > size {
		res.NextToken = strconv.Itoa(end - size)
	}
	return res
}
