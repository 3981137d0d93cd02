package fakecfn

import (
	"cmp"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/ensureslr/ensure-slr/internal/testbed/wire"
)

// pageSize is small, so that a caller who reads only the first page is caught.
const pageSize = 3

// result holds the members of every action's result.
type result struct {
	Account         string       `xml:",omitempty"`
	Arn             string       `xml:",omitempty"`
	StackID         string       `xml:"StackId,omitempty"`
	OperationID     string       `xml:"OperationId,omitempty"`
	Stacks          []stackXML   `xml:"Stacks>member"`
	TemplateBody    string       `xml:",omitempty"`
	StackEvents     []stackEvent `xml:"StackEvents>member"`
	OperationEvents []stackEvent `xml:"OperationEvents>member"`
	NextToken       string       `xml:",omitempty"`
}

type stackXML struct {
	ID          string      `xml:"StackId"`
	Name        string      `xml:"StackName"`
	Status      string      `xml:"StackStatus"`
	ParentID    string      `xml:"ParentId,omitempty"`
	Description string      `xml:",omitempty"`
	Parameters  []Parameter `xml:"Parameters>member"`
	Outputs     []outputXML `xml:"Outputs>member"`
	Tags        []Tag       `xml:"Tags>member"`
}

type outputXML struct{ OutputKey, OutputValue string }

// TakeCalls returns the API actions called since it last returned.
func (c *Cloud) TakeCalls() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	calls := c.calls
	c.calls = nil
	return calls
}

func (c *Cloud) admit(action string) (allowed bool, fault wire.Fault) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.calls = append(c.calls, action)
	if c.CallFault != nil {
		fault = c.CallFault(action)
	}
	return !slices.Contains(c.Deny, action), fault
}

// ServeQuery answers a call to CloudFormation or STS.
func (c *Cloud) ServeQuery(w http.ResponseWriter, r *http.Request) { c.Serve(w, r, c.act) }

func (c *Cloud) act(action string, form url.Values) (any, error) {
	switch {
	case action == "GetCallerIdentity":
		return result{Account: c.IAM.ID, Arn: c.IAM.ARN("/", "caller")}, nil
	case action == "ListStackSets":
		return result{}, nil
	case action == "DescribeStackSet":
		return nil, Errorf("StackSetNotFoundException", "StackSet %s not found", form.Get("StackSetName"))
	case action == "DescribeStacks" && !form.Has("StackName"):
		return c.describeAll(form), nil
	}
	name := form.Get("StackName")
	parts := strings.Split(name, "/")
	byID := len(parts) == 3
	if byID {
		name = parts[1]
	}
	s := c.Stack(cmp.Or(c.Aliases[name], name))
	c.mu.Lock()
	now := s.shown
	repeated := c.tokens[form.Get("ClientRequestToken")]
	c.mu.Unlock()

	state := now.state
	if action == "DescribeStacks" {
		state = now.before(c.StackLag)
	}
	// A deleted stack is found only by its ID.
	exists := state.status != "" && (state.status != "DELETE_COMPLETE" || byID)
	switch {
	case repeated:
		return nil, Errorf("TokenAlreadyExistsException", "A client request token already exists.")
	case action == "CreateStack" && exists:
		return nil, Errorf("AlreadyExistsException", "Stack [%s] already exists", name)
	case action == "CreateStack":
		return s.start(form, &template{}, nil)
	case !exists:
		return nil, Errorf("ValidationError", "Stack with id %s does not exist", name)
	}

	switch action {
	case "UpdateStack":
		if !slices.Contains([]string{"CREATE_COMPLETE", "UPDATE_COMPLETE", "UPDATE_ROLLBACK_COMPLETE"}, state.status) {
			return nil, Errorf("ValidationError", "Stack:%s is in %s state and can not be updated.", state.id, state.status)
		}
		return s.start(form, state.template, state.tags)
	case "DeleteStack":
		_ = s.delete(form.Get("ClientRequestToken")) // Its status tells of a failure.
		return result{}, nil
	case "DescribeStacks":
		return result{Stacks: []stackXML{s.describe(state)}}, nil
	case "GetTemplate":
		if form.Get("TemplateStage") == "Original" {
			return result{TemplateBody: state.template.source}, nil
		}
		return result{TemplateBody: cmp.Or(state.template.processed, state.template.source)}, nil
	case "DescribeStackEvents":
		events, token := Page(now.newestEvents(func(e stackEvent) bool {
			return e.ValidationStatus == "" && time.Since(e.at) >= c.EventLag
		}), form, pageSize)
		return result{StackEvents: events, NextToken: token}, nil
	case "DescribeEvents":
		events, token := Page(now.newestEvents(func(e stackEvent) bool {
			return e.OperationID == cmp.Or(form.Get("OperationId"), e.OperationID)
		}), form, pageSize)
		return result{OperationEvents: events, NextToken: token}, nil
	}
	return nil, errors.New("the fake lacks " + action)
}

// start checks a CreateStack or an UpdateStack, and runs it in the background.
func (s *Stack) start(form url.Values, previous *template, previousTags map[string]string) (any, error) {
	// A parameter that is left out goes back to its default.
	parameters, err := ReadParameters(form, "Parameters", previous.given)
	if err != nil {
		return nil, err
	}
	tags := ReadTags(form, previousTags)
	t, err := s.load([]byte(form.Get("TemplateBody")), parameters)
	switch {
	case err != nil:
		return nil, err
	case strings.Contains(t.source, typeRole) && form.Get("Capabilities.member.1") != "CAPABILITY_IAM":
		return nil, Errorf("InsufficientCapabilitiesException", "Requires capabilities : [CAPABILITY_IAM]")
	case t.source == previous.source && maps.Equal(t.given, previous.given) && maps.Equal(tags, previousTags):
		return nil, Errorf("ValidationError", "No updates are to be performed.")
	}
	started := result{StackID: s.id, OperationID: s.begin(t, tags, form.Get("ClientRequestToken"))}
	go func() { _ = s.apply(t, tags) }() // Its events tell of a failure.
	return started, nil
}

func (c *Cloud) describeAll(form url.Values) result {
	c.mu.Lock()
	states := map[*Stack]state{}
	for _, s := range c.stacks {
		states[s] = s.shown.before(c.StackLag)
	}
	c.mu.Unlock()

	var all []stackXML
	for s, state := range states {
		if state.status != "" && state.status != "DELETE_COMPLETE" {
			all = append(all, s.describe(state))
		}
	}
	slices.SortFunc(all, func(a, b stackXML) int { return cmp.Compare(a.Name, b.Name) })
	stacks, token := Page(all, form, pageSize)
	return result{Stacks: stacks, NextToken: token}
}

func (s *Stack) describe(state state) stackXML {
	s.cloud.mu.Lock()
	defer s.cloud.mu.Unlock()
	stack := stackXML{
		ID: state.id, Name: s.name, Status: state.status, ParentID: s.cloud.parents[s.name],
		Description: state.description, Parameters: Parameters(state.template.given), Tags: Tags(state.tags),
	}
	for key, value := range state.outputs {
		stack.Outputs = append(stack.Outputs, outputXML{key, value})
	}
	return stack
}
