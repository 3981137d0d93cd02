package fakecfn

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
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
	exports  []string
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
	if s.Resources == nil {
		s.id = s.cloud.arn("cloudformation", "stack/"+s.name+"/"+s.cloud.uuid())
	}
	t, err := s.load(source, parameters)
	if err != nil {
		return err
	}
	order, err := t.order()
	if err != nil {
		return err
	}

	var changes []change
	for _, id := range order {
		before := s.Resources[id]
		after, err := t.resource(id)
		if err == nil && before != nil && reflect.DeepEqual(before.Properties, after.Properties) {
			after.PhysicalID, after.Attributes = before.PhysicalID, before.Attributes
		} else if err == nil {
			changes = append(changes, change{before, after})
			err = s.put(after, before)
		}
		if err != nil {
			return errors.Join(fmt.Errorf("%s: %w", id, err), s.rollBack(changes))
		}
		t.deployed[id] = after
	}
	if err := s.publish(t); err != nil {
		return errors.Join(err, s.rollBack(changes))
	}

	var obsolete []*Resource
	for _, id := range s.order {
		if now := t.deployed[id]; now == nil || now.PhysicalID != s.Resources[id].PhysicalID {
			obsolete = append(obsolete, s.Resources[id])
		}
	}
	s.Resources, s.order = t.deployed, order
	s.cleanUp(obsolete)
	return nil
}

// Delete deletes the stack. After a failure it can be tried again.
func (s *Stack) Delete() error {
	for i, id := range slices.Backward(s.order) {
		if err := s.remove(s.Resources[id]); err != nil {
			return fmt.Errorf("%s: %w", id, err)
		}
		delete(s.Resources, id)
		s.order = s.order[:i]
	}
	s.Resources = nil
	return s.publish(&template{})
}

func (s *Stack) rollBack(changes []change) error {
	var obsolete []*Resource
	var errs []error
	for _, c := range changes {
		if c.before == nil || c.after.PhysicalID != c.before.PhysicalID {
			obsolete = append(obsolete, c.after)
		} else if err := s.put(c.before, c.after); err != nil {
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
		if err != nil {
			s.Abandoned = append(s.Abandoned, fmt.Errorf("%s: %w", r.logicalID, err))
		}
	}
}

func (s *Stack) publish(t *template) error {
	outputs, exports, err := t.outputs()
	if err != nil {
		return err
	}
	s.cloud.mu.Lock()
	defer s.cloud.mu.Unlock()
	for name := range exports {
		if _, taken := s.cloud.exports[name]; taken && !slices.Contains(s.exports, name) {
			return fmt.Errorf("export with name %s is already exported", name)
		}
	}
	for _, name := range s.exports {
		delete(s.cloud.exports, name)
	}
	maps.Copy(s.cloud.exports, exports)
	s.Outputs, s.exports = outputs, slices.Collect(maps.Keys(exports))
	return nil
}

// order returns the worst order that the dependencies allow: roles are ensured
// as late as possible, and policies are attached later still. A missing
// dependency then always shows, on the way up or down.
func (t *template) order() ([]string, error) {
	rank := func(id string) int {
		kind := t.Resources[id].Type
		switch {
		case kind == typePolicy:
			return 2
		case strings.Contains(kind, "ServiceLinkedRole"):
			return 1
		}
		return 0
	}
	waiting := map[string][]string{}
	for id, definition := range t.Resources {
		if t.holds(definition.Condition) {
			waiting[id] = t.dependencies(definition)
		}
	}

	var order []string
	for len(waiting) > 0 {
		var ready []string
		for id, dependencies := range waiting {
			if !slices.ContainsFunc(dependencies, func(d string) bool { _, waits := waiting[d]; return waits }) {
				ready = append(ready, id)
			}
		}
		if len(ready) == 0 {
			return nil, fmt.Errorf("circular dependency between resources: %v", slices.Sorted(maps.Keys(waiting)))
		}
		next := slices.MinFunc(ready, func(a, b string) int { return cmp.Or(rank(a)-rank(b), cmp.Compare(a, b)) })
		order = append(order, next)
		delete(waiting, next)
	}
	return order, nil
}
