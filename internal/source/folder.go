package source

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
)

// folder is a folder that the user named.
type folder struct {
	name     string
	files    []*file
	excluded bool // something in it was
}

// walk adds the files under a folder.
func (l *loader) walk(dir string) folder {
	found := folder{name: dir}
	add := func(name string) {
		if regular(name) { // A dangling link is no more a template than a socket is.
			found.files = append(found.files, l.add(name))
		}
	}
	root := dir + string(filepath.Separator) // With this, WalkDir enters a link.
	_ = filepath.WalkDir(root, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			found.files = append(found.files, l.add(name)) // Opening it reports the error.
			return nil                                     //nolint:nilerr // The other files are still checked.
		case name == root:
			return nil
		case l.exclude.match(name):
			found.excluded = true
		case !entry.IsDir():
			add(name)
		case entry.Name() == packageFolder:
			add(filepath.Join(name, packagedTemplate))
		case !foreign(entry.Name()):
			return nil
		}
		if entry.IsDir() {
			return fs.SkipDir
		}
		return nil
	})
	return found
}

// foreign reports whether a folder holds other people's files, or copies.
func foreign(name string) bool {
	return name == "node_modules" || name == "vendor" || strings.HasPrefix(name, ".") || strings.HasPrefix(name, "asset.")
}

// lack returns an error if the folder has nothing to check. A gate that checks
// nothing must not pass.
func (f folder) lack() error {
	if slices.ContainsFunc(f.files, (*file).meant) {
		return nil
	}
	if i := slices.IndexFunc(f.files, func(f *file) bool { return f.reason() != "" }); i >= 0 {
		return errors.New("there is no template in this folder. " + f.files[i].reason())
	}
	if f.excluded {
		return errors.New("there is no template in this folder that --exclude leaves in")
	}
	return errors.New(`there is no template in this folder: for a CDK app, run "cdk synth" and give cdk.out`)
}
