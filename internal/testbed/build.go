package testbed

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"github.com/ensureslr/ensure-slr/internal/provider"
)

// Module is the path of this module.
const Module = provider.Module

// The emulator stays out of go.mod, so that users never download it.
const emulator = "github.com/aws/aws-lambda-runtime-interface-emulator/cmd/aws-lambda-rie@v0.0.0-20261030222936-bef5c4ba774d"

// Root returns the root of the checkout.
var Root = sync.OnceValue(func() string {
	out, err := Run("", nil, "go", "list", "-m", "-f", "{{.Dir}}", Module)
	if err != nil {
		panic(err)
	}
	return strings.TrimSpace(out)
})

// Build compiles a package of this module for this machine, with the flags
// that the function ships with, and returns the program's path.
func Build(pkg string) (string, error) {
	out := filepath.Join(Root(), "build", "host", filepath.Base(pkg))
	return out, BuildIn(Root(), nil, pkg, out)
}

// BuildIn is Build in any module that requires this one.
func BuildIn(dir string, env []string, pkg, out string) error {
	return provider.Program{Package: pkg, Dir: dir, OS: runtime.GOOS, Arch: runtime.GOARCH, Env: env}.Compile(context.Background(), out)
}

// Emulator returns the path of AWS's runtime interface emulator, which it
// installs on first use.
func Emulator() (string, error) {
	dir := filepath.Join(Root(), "build", "tools")
	path := filepath.Join(dir, "aws-lambda-rie")
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	_, err := Run(Root(), []string{"GOBIN=" + dir}, "go", "install", emulator)
	return path, err
}

// Run runs a command with env added to this process's, and returns its standard
// output. Its error holds the standard error.
func Run(dir string, env []string, command ...string) (string, error) {
	var stderr strings.Builder
	cmd := exec.CommandContext(context.Background(), command[0], command[1:]...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	cmd.Env = append(cmd.Environ(), env...)
	out, err := cmd.Output()
	if err != nil {
		return string(out), fmt.Errorf("%s: %w\n%s", strings.Join(command, " "), err, &stderr)
	}
	return string(out), nil
}
