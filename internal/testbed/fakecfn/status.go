package fakecfn

import (
	"strings"
)

const typeStack = "AWS::CloudFormation::Stack"

// shown is what the API shows of a stack.
type shown struct {
	status   string // empty before the first create
	template *template
	outputs  map[string]string
	events   []stackEvent // the oldest first
}

type stackEvent struct {
	ID        int    `xml:"EventId"`
	LogicalID string `xml:"LogicalResourceId"`
	Type      string `xml:"ResourceType"`
	Status    string `xml:"ResourceStatus"`
	Reason    string `xml:"ResourceStatusReason,omitempty"`
}

// Status returns the stack's status, such as CREATE_COMPLETE.
func (s *Stack) Status() string {
	s.cloud.mu.Lock()
	defer s.cloud.mu.Unlock()
	return s.shown.status
}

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

func (s *Stack) begin(t *template) {
	creates := s.Resources == nil
	if creates {
		s.cloud.mu.Lock()
		s.shown = shown{template: t}
		s.cloud.mu.Unlock()
	}
	s.enter(verb(creates)+"_IN_PROGRESS", "User Initiated")
}

func (s *Stack) beginRollback(cause error) {
	s.enter(strings.TrimPrefix(verb(s.Resources == nil)+"_ROLLBACK_IN_PROGRESS", "CREATE_"), cause.Error())
}

// end finishes the operation that is in progress.
func (s *Stack) end(err error) {
	s.enter(outcome(strings.TrimSuffix(s.Status(), "_IN_PROGRESS"), err))
}

func (s *Stack) show(t *template) {
	s.cloud.mu.Lock()
	defer s.cloud.mu.Unlock()
	s.shown.template, s.shown.outputs = t, s.Outputs
}

func (s *Stack) enter(status, reason string) {
	s.add(stackEvent{LogicalID: s.name, Type: typeStack, Status: status, Reason: reason})
}

func (s *Stack) record(r *Resource, operation string, err error) {
	status, reason := outcome(operation, err)
	s.add(stackEvent{LogicalID: r.logicalID, Type: r.Type, Status: status, Reason: reason})
}

func (s *Stack) add(e stackEvent) {
	s.cloud.mu.Lock()
	defer s.cloud.mu.Unlock()
	e.ID = len(s.shown.events)
	s.shown.events = append(s.shown.events, e)
	if e.LogicalID == s.name && e.Type == typeStack {
		s.shown.status = e.Status
	}
}

func outcome(operation string, err error) (status, reason string) {
	if err != nil {
		return operation + "_FAILED", err.Error()
	}
	return operation + "_COMPLETE", ""
}
