package provider

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Module is the path of this Go module.
const Module = "github.com/ensureslr/ensure-slr"

// Program is a program of this module, and where to compile it.
type Program struct {
	// Package is its folder in this module, such as "lambda".
	Package string
	// Dir is a folder of this module, or of one that requires it. Default: the current one.
	Dir string
	// OS and Arch are Go's names for the platform that it runs on.
	OS, Arch string
	// Env is added to the go command's environment.
	Env []string
	// Flags are further flags for "go build".
	Flags []string
	// LinkFlags are further flags for the linker.
	LinkFlags string
}

// Compile writes the program to the file out, where anyone may run it.
// The same source and Go version give the same bytes in any folder.
func (p Program) Compile(ctx context.Context, out string) error {
	out, err := filepath.Abs(out)
	if err != nil {
		return err
	}
	// Only the go command knows the flags that "go env -w" saved.
	userFlags, err := p.Go(ctx, "env", "GOFLAGS")
	if err != nil {
		return err
	}
	// An empty GOFLAGS would bring the saved ones back, so this one holds a flag.
	flags := append(sourceFlags(string(userFlags)), "-trimpath")
	p.Env = slices.Concat(p.Env, []string{
		"GOFLAGS=" + strings.Join(flags, " "), "CGO_ENABLED=0",
		"GOOS=" + p.OS, "GOARCH=" + p.Arch, "GOARM64=v8.0", "GOAMD64=v1",
	})
	build := []string{"build", "-buildvcs=false", "-tags=lambda.norpc", "-ldflags=-s -w " + p.LinkFlags, "-o", out}
	if _, err := p.Go(ctx, slices.Concat(build, p.Flags, []string{Module + "/" + p.Package})...); err != nil {
		return err
	}
	return os.Chmod(out, executable)
}

// Go runs the go command in the program's folder, and returns its standard
// output. Its error holds the standard error.
func (p Program) Go(ctx context.Context, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir = p.Dir
	cmd.Stderr = &stderr
	cmd.Env = append(cmd.Environ(), p.Env...)
	out, err := cmd.Output()
	if err != nil {
		return out, fmt.Errorf("go %s: %w\n%s", args[0], err, bytes.TrimSpace(stderr.Bytes()))
	}
	return out, nil
}

var (
	goFlag     = regexp.MustCompile(`'[^']*'|"[^"]*"|\S+`)
	sourceFlag = regexp.MustCompile(`^['"]?--?(mod|modfile|modcacherw|overlay)\b`)
)

// sourceFlags returns those of the user's flags that say where the source is.
// The others, such as -race and -cover, are meant for the user's own programs.
func sourceFlags(goflags string) []string {
	return slices.DeleteFunc(goFlag.FindAllString(goflags, -1), func(flag string) bool { return !sourceFlag.MatchString(flag) })
}
