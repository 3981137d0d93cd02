package fakecfn

import (
	"errors"
	"fmt"
	"maps"
	"slices"
)

// publish replaces the stack's outputs, exports and imports with the template's.
func (s *Stack) publish(t *template) error {
	outputs, exports, err := t.outputs()
	if err != nil {
		return err
	}
	if _, unnamed := exports[""]; unnamed {
		return errors.New("the Name field of every Export member must be specified")
	}
	s.cloud.mu.Lock()
	defer s.cloud.mu.Unlock()
	for _, other := range s.cloud.stacks {
		for _, name := range other.exports {
			if _, taken := exports[name]; taken && other != s {
				return fmt.Errorf("export with name %s is already exported by stack %s", name, other.name)
			}
		}
		for _, name := range other.imports {
			if slices.Contains(s.exports, name) && exports[name] != s.cloud.exports[name] {
				return fmt.Errorf("export %s cannot be updated as it is in use by %s", name, other.name)
			}
		}
	}
	for _, name := range s.exports {
		delete(s.cloud.exports, name)
	}
	maps.Copy(s.cloud.exports, exports)
	s.Outputs = outputs
	s.exports = slices.Collect(maps.Keys(exports))
	s.imports = t.imports
	return nil
}
