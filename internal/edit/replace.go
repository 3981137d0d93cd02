package edit

import (
	"errors"
	"os"
	"path/filepath"
)

// Replace gives a file new content in one step, so that a failure loses nothing.
// The file keeps its mode and, if possible, its owner. A link to it stays a link.
func Replace(name string, content []byte) error {
	name, err := filepath.EvalSymlinks(name)
	if err != nil {
		return err
	}
	info, err := os.Stat(name)
	if err != nil {
		return err
	}
	if info.Mode().Perm()&0o200 == 0 {
		return errors.New("it is read-only") // A rename would not notice.
	}

	temporary, err := os.CreateTemp(filepath.Dir(name), ".slr-fix-*")
	if err != nil {
		return err
	}
	defer os.Remove(temporary.Name())
	keepOwner(temporary, info)
	_, err = temporary.Write(content)
	if err := errors.Join(err, temporary.Chmod(info.Mode()), temporary.Sync(), temporary.Close()); err != nil {
		return err
	}
	return os.Rename(temporary.Name(), name)
}
