package fakecfn

import (
	"slices"
	"strings"
	"time"
)

const typeStack = "AWS::CloudFormation::Stack"

// shown is what the API shows of a stack.
type shown struct {
	state
	// history holds the state after each change of status, and events every event. The oldest come first.
	history []state
	events  []stackEvent
	// operation and token mark the events of the operation that is under way.
	operation, token string
}

// state is a stack at one time.
type state struct {
	at              time.Time
	id, description string
	status          string // empty before the first create
	template        *template
	outputs, tags   map[string]string
}

type stackEvent struct {
	ID               int    `xml:"EventId"`
	StackID          string `xml:"StackId"`
	OperationID      string `xml:"OperationId"`
	Token            string `xml:"ClientRequestToken,omitempty"`
	LogicalID        string `xml:"LogicalResourceId"`
	PhysicalID       string `xml:"PhysicalResourceId"`
	Type             string `xml:"ResourceType"`
	Status           string `xml:"ResourceStatus"`
	Reason           string `xml:"ResourceStatusReason,omitempty"`
	ValidationStatus string `xml:",omitempty"`
	ValidationReason string `xml:"ValidationStatusReason,omitempty"`
	ValidationPath   string `xml:",omitempty"`

	at time.Time
}

// before returns the state that the stack had some time ago.
func (s shown) before(lag time.Duration) state {
	for _, past := range slices.Backward(s.history) {
		if time.Since(past.at) >= lag {
			return past
		}
	}
	return state{}
}

func (s shown) newestEvents(keep func(stackEvent) bool) []stackEvent {
	var events []stackEvent
	for _, e := range slices.Backward(s.events) {
		if keep(e) {
			events = append(events, e)
		}
	}
	return events
}

func (s *Stack) current() state {
	s.cloud.mu.Lock()
	defer s.cloud.mu.Unlock()
	return s.shown.state
}

// ID returns the stack's ARN.
func (s *Stack) ID() string { return s.current().id }

// Status returns the stack's status, such as CREATE_COMPLETE.
func (s *Stack) Status() string { return s.current().status }

// Tags returns the stack's tags.
func (s *Stack) Tags() map[string]string { return s.current().tags }

// Parameters returns the value of each of the stack's parameters.
func (s *Stack) Parameters() map[string]string { return s.current().template.given }

// Source returns the stack's template, as it was given.
func (s *Stack) Source() string { return s.current().template.source }

// SetStatus leaves the stack in a status that a deployment here does not reach.
func (s *Stack) SetStatus(status string) { s.enter(status, "") }

// History returns the statuses that a resource has had, the oldest first.
func (s *Stack) History(logicalID string) []string {
	s.cloud.mu.Lock()
	defer s.cloud.mu.Unlock()
	var statuses []string
	for _, e := range s.shown.events {
		if e.LogicalID == logicalID {
			statuses = append(statuses, e.Status)
		}
	}
	return statuses
}

func verb(creates bool) string {
	if creates {
		return "CREATE"
	}
	return "UPDATE"
}

// begin starts a create or an update, and returns the operation's ID.
func (s *Stack) begin(t *template, tags map[string]string, token string) string {
	creates := s.Resources == nil
	if creates {
		s.cloud.mu.Lock()
		s.shown = shown{}
		s.cloud.mu.Unlock()
		s.show(t, tags)
	}
	operation := s.newOperation(token)
	s.enter(verb(creates)+"_IN_PROGRESS", "User Initiated")
	return operation
}

func (s *Stack) newOperation(token string) string {
	operation := s.cloud.uuid()
	s.cloud.mu.Lock()
	defer s.cloud.mu.Unlock()
	s.shown.operation = operation
	s.shown.token = token
	if token != "" {
		s.cloud.tokens[token] = true
	}
	return operation
}

func (s *Stack) beginRollback(cause error) {
	s.enter(strings.TrimPrefix(verb(s.Resources == nil)+"_ROLLBACK_IN_PROGRESS", "CREATE_"), cause.Error())
}

// end finishes the operation that is in progress.
func (s *Stack) end(err error) {
	s.enter(outcome(strings.TrimSuffix(s.Status(), "_IN_PROGRESS"), err))
}

func (s *Stack) show(t *template, tags map[string]string) {
	document, _ := parse([]byte(t.source)) // It has been parsed before.
	s.cloud.mu.Lock()
	defer s.cloud.mu.Unlock()
	s.shown.state = state{
		id: s.id, description: text(document["Description"]), status: s.shown.status,
		template: t, outputs: s.Outputs, tags: tags,
	}
}

func (s *Stack) enter(status, reason string) {
	s.add(stackEvent{LogicalID: s.name, PhysicalID: s.id, Type: typeStack, Status: status, Reason: reason})
}

func (s *Stack) record(r *Resource, operation string, err error) {
	status, reason := outcome(operation, err)
	s.add(stackEvent{LogicalID: r.logicalID, PhysicalID: r.PhysicalID, Type: r.Type, Status: status, Reason: reason})
}

func (s *Stack) add(e stackEvent) {
	s.cloud.mu.Lock()
	defer s.cloud.mu.Unlock()
	e.ID = len(s.shown.events)
	e.StackID = s.id
	e.OperationID = s.shown.operation
	e.Token = s.shown.token
	e.at = time.Now()
	s.shown.events = append(s.shown.events, e)

	switch {
	case e.Type != typeStack:
	case e.PhysicalID == s.id:
		s.shown.status = e.Status
		s.shown.at = e.at
		s.shown.history = append(s.shown.history, s.shown.state)
	default:
		s.cloud.parents[e.PhysicalID] = s.id
	}
}

func outcome(operation string, err error) (status, reason string) {
	if err != nil {
		return operation + "_FAILED", err.Error()
	}
	return operation + "_COMPLETE", ""
}
