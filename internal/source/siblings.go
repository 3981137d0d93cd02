package source

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/ensureslr/ensure-slr/internal/role"
	"github.com/ensureslr/ensure-slr/internal/stack"
	"github.com/ensureslr/ensure-slr/internal/template"
)

// maxSiblingSize is CloudFormation's limit on a template.
const maxSiblingSize = 1 << 20

// addSiblings adds the files beside the named templates that can change their
// results: those that may create a role natively, or that may be their parents.
func (l *loader) addSiblings() {
	namedIn := map[string][]*file{}
	for _, f := range l.files {
		if f.named && f.template() != nil && f.name != stdin && regular(f.name) {
			dir := filepath.Dir(f.name)
			namedIn[dir] = append(namedIn[dir], f)
		}
	}
	for _, dir := range slices.Sorted(maps.Keys(namedIn)) {
		root := namedIn[dir][0].root
		entries, _ := os.ReadDir(dir) // Nobody asked for these files, so no error matters.
		for _, entry := range entries {
			name := filepath.Join(dir, entry.Name())
			if !hasTemplateExtension(name) || name == stdin || l.exclude.match(root, name) || l.find(name) != nil {
				continue
			}
			if matters(siblingText(name), namedIn[dir]) {
				l.add(name, root)
			}
		}
	}
}

// siblingText returns nothing for a file that cannot be a template.
func siblingText(name string) []byte {
	info, err := os.Stat(name)
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxSiblingSize {
		return nil
	}
	content, _ := os.ReadFile(name)
	text, _ := template.Decode(bytes.NewReader(content))
	return text
}

func matters(text []byte, named []*file) bool {
	mentions := func(word string) bool { return bytes.Contains(text, []byte(word)) }
	if mentions(role.TypeNative) {
		return true
	}
	isParent := mentions(typeStack) || mentions(typeApplication)
	return isParent && slices.ContainsFunc(named, func(f *file) bool { return mentions(filepath.Base(f.name)) })
}

// setFolders marks the plain templates that lie beside each other. An assembly says
// itself what is deployed where, and a stack set deploys to other accounts.
func (l *loader) setFolders() {
	for _, f := range l.files {
		st := f.template()
		if st != nil && f.name != stdin && st.Dialect == stack.CloudFormation && st.StackSet == "" {
			st.Folder = realPath(filepath.Dir(f.name))
		}
	}
}
