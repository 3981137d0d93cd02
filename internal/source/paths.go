package source

import (
	"fmt"
	"os"
	"path/filepath"
)

// regular reports whether reading a file will end, unlike reading a pipe.
func regular(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.Mode().IsRegular()
}

func isFolder(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir() && name != stdin
}

// readSmall reads a regular file that describes others.
func readSmall(name string) ([]byte, error) {
	const maxSize = 64 << 20
	info, err := os.Stat(name)
	switch {
	case err != nil || !info.Mode().IsRegular():
		return nil, os.ErrNotExist
	case info.Size() > maxSize:
		return nil, fmt.Errorf("it is over the limit of %d MB", maxSize>>20)
	}
	return os.ReadFile(name)
}

func absolute(name string) string {
	if full, err := filepath.Abs(name); err == nil {
		return full
	}
	return name
}

// realPath is the same for all the names of a file.
func realPath(name string) string {
	if name == stdin {
		return name
	}
	if target, err := filepath.EvalSymlinks(absolute(name)); err == nil {
		return target
	}
	return absolute(name)
}

// within reports whether a file is under a folder, going by their names.
func within(dir, name string) bool {
	relative, err := filepath.Rel(absolute(dir), absolute(name))
	return err == nil && filepath.IsLocal(relative)
}
