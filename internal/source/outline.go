package source

import (
	"fmt"
	"slices"

	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// outline frees all of a template but what matters to other files: its nested
// stacks, stack sets and native roles. It leaves what cannot be read again whole.
func (f *file) outline() {
	st := f.template()
	if st == nil || f.outlined || f.name == stdin || !regular(f.name) {
		return
	}
	st.Template = st.Template.Outline(func(r *template.Resource) bool { return locations[r.Type] != "" || isNative(r) })
	f.outlined = true
}

// restore undoes [file.outline], by reading the file again.
func (f *file) restore() error {
	if !f.outlined {
		return nil
	}
	again := file{name: f.name, named: f.named}
	if err := again.open(nil); err != nil || again.digest != f.digest {
		return fmt.Errorf("%s changed while slr was reading the files: run slr again", f.name)
	}
	f.template().Template = again.template().Template
	f.outlined = false
	return nil
}

func isNative(r *template.Resource) bool { return r.Type == role.TypeNative }

func hasNativeRole(t *template.Template) bool { return slices.ContainsFunc(t.Resources, isNative) }
