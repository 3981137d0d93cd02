package fakecfn

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
)

// Stack is a CloudFormation stack.
type Stack struct {
	Resources map[string]*Resource
	Outputs   map[string]string
	// Abandoned holds the Deletes that the last clean-up gave up on.
	Abandoned []error

	cloud    *Cloud
	name, id string
	order    []string // logical IDs, each after its dependencies

	// The cloud's lock guards these.
	exports, imports []string
	shown            shown
}

// Resource is a deployed resource.
type Resource struct {
	Type       string
	Properties map[string]any
	PhysicalID string
	Attributes map[string]string

	logicalID string
	retain    bool
}

// change is a create or update that was attempted, for rollback and clean-up.
type change struct{ before, after *Resource }

// Deploy creates or updates the stack, and rolls back if that fails.
func (s *Stack) Deploy(source []byte, parameters map[string]string) error {
	return s.DeployWithTags(source, parameters, s.Tags())
}

// DeployWithTags is Deploy, and replaces the stack's tags.
func (s *Stack) DeployWithTags(source []byte, parameters, tags map[string]string) error {
	t, err := s.load(source, parameters)
	if err != nil {
		return err
	}
	s.begin(t, tags, "")
	return s.apply(t, tags)
}

func (s *Stack) apply(t *template, tags map[string]string) error {
	var changes []change
	err := s.validate(t)
	if err == nil {
		changes, err = s.putAll(t)
	}
	if err == nil {
		err = s.publish(t)
	}
	if err != nil {
		s.beginRollback(err)
		stuck := s.rollBack(changes)
		s.end(stuck)
		return errors.Join(err, stuck)
	}

	var obsolete []*Resource
	for _, id := range s.order {
		if now := t.deployed[id]; now == nil || now.PhysicalID != s.Resources[id].PhysicalID {
			obsolete = append(obsolete, s.Resources[id])
		}
	}
	s.Resources = t.deployed
	s.order = t.sorted
	s.cleanUp(obsolete)
	s.show(t, tags)
	s.end(nil)
	return nil
}

// validate runs before any resource is touched. Only DescribeEvents tells why it failed.
func (s *Stack) validate(t *template) error {
	for _, id := range t.sorted {
		if reason := s.cloud.Invalid[id]; reason != "" {
			s.add(stackEvent{LogicalID: id, ValidationStatus: "FAILED", ValidationReason: reason, ValidationPath: "/Resources/" + id})
			return Errorf("ValidationError", "Validation failed with 1 error(s). Call DescribeEvents to retrieve the full list of issues.")
		}
	}
	return nil
}

// putAll creates or updates the resources in order, until one fails.
func (s *Stack) putAll(t *template) (changes []change, err error) {
	for _, id := range t.sorted {
		before := s.Resources[id]
		after, err := t.resource(id)
		if err == nil && before != nil && reflect.DeepEqual(before.Properties, after.Properties) {
			after.PhysicalID, after.Attributes = before.PhysicalID, before.Attributes
		} else if err == nil {
			changes = append(changes, change{before, after})
			err = s.put(after, before)
			s.record(after, verb(before == nil), err)
		}
		if err != nil {
			return changes, fmt.Errorf("%s: %w", id, err)
		}
		t.deployed[id] = after
	}
	return changes, nil
}

// Delete deletes the stack. After a failure it can be tried again.
func (s *Stack) Delete() error { return s.delete("") }

func (s *Stack) delete(token string) error {
	if err := s.publish(&template{}); err != nil {
		return err
	}
	s.newOperation(token)
	s.enter("DELETE_IN_PROGRESS", "")
	for i, id := range slices.Backward(s.order) {
		if err := s.remove(s.Resources[id]); err != nil {
			s.end(err)
			return fmt.Errorf("%s: %w", id, err)
		}
		delete(s.Resources, id)
		s.order = s.order[:i]
	}
	s.Resources = nil
	s.end(nil)
	return nil
}

func (s *Stack) rollBack(changes []change) error {
	var obsolete []*Resource
	var errs []error
	for _, c := range changes {
		if c.before == nil || c.after.PhysicalID != c.before.PhysicalID {
			obsolete = append(obsolete, c.after)
			continue
		}
		if s.cloud.Refuse[c.before.logicalID] != "" { // The update left it as it was.
			continue
		}
		if err := s.put(c.before, c.after); err != nil {
			errs = append(errs, fmt.Errorf("UPDATE_ROLLBACK_FAILED: %s: %w", c.before.logicalID, err))
		}
	}
	s.cleanUp(obsolete)
	return errors.Join(errs...)
}

func (s *Stack) cleanUp(obsolete []*Resource) {
	const tries = 3
	s.Abandoned = nil
	for _, r := range slices.Backward(obsolete) {
		err := s.remove(r)
		for i := 1; err != nil && i < tries; i++ {
			err = s.remove(r)
		}
		s.record(r, "DELETE", err)
		if err != nil {
			s.Abandoned = append(s.Abandoned, fmt.Errorf("%s: %w", r.logicalID, err))
		}
	}
}
