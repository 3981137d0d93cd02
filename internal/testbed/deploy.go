package testbed

import (
	"archive/zip"
	"bytes"
	"debug/elf"
	"encoding/binary"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/ensureslr/ensure-slr/internal/testbed/expect"
	"github.com/ensureslr/ensure-slr/internal/testbed/fakecfn"
)

// File reads a file of the checkout.
func File(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(Root(), path))
	expect.NoError(t, err)
	return data
}

// DeployTwice deploys a template in a new account and again as a second stack,
// then deletes both. It returns the roles that stay.
func (b *Bed) DeployTwice(t *testing.T, source []byte) []string {
	t.Helper()
	b.MinAge = time.Minute
	first, second := b.Stack("first"), b.Stack("second")
	expect.NoError(t, first.Deploy(source, nil))
	created := b.IAM.Names()

	b.IAM.TakeActions()
	expect.NoError(t, second.Deploy(source, nil))
	expect.NoError(t, first.Delete())
	expect.NoError(t, second.Delete())
	expect.Same(t, "later calls", b.IAM.TakeActions(), slices.Repeat([]string{"GetRole"}, len(created))...)
	expect.Same(t, "roles left", b.IAM.Names(), created...)
	return created
}

// Zip returns the path of a zip whose one file starts as a program for machine.
// It stands for the function's code where a Bed runs the function in another way.
func Zip(t *testing.T, name string, mode fs.FileMode, machine elf.Machine) string {
	t.Helper()
	header := &zip.FileHeader{Name: name}
	header.SetMode(mode)
	program := elf.Header64{Machine: uint16(machine)}
	copy(program.Ident[:], elf.ELFMAG)

	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	file, err := archive.CreateHeader(header)
	expect.NoError(t, err)
	expect.NoError(t, binary.Write(file, binary.LittleEndian, program))
	expect.NoError(t, archive.Close())
	path := filepath.Join(t.TempDir(), "function.zip")
	expect.NoError(t, os.WriteFile(path, packed.Bytes(), 0o644))
	return path
}

// CodeBlocks returns a page's fenced blocks in one language.
func CodeBlocks(t *testing.T, page, language string) []string {
	t.Helper()
	var blocks []string
	for _, m := range regexp.MustCompile("(?ms)^```"+language+"\n(.*?)^```").FindAllSubmatch(File(t, page), -1) {
		blocks = append(blocks, string(m[1]))
	}
	return blocks
}

// DeployProvider deploys one of the provider's templates as the stack "provider".
func (b *Bed) DeployProvider(t *testing.T, path string, given map[string]string) (*fakecfn.Stack, error) {
	t.Helper()
	all := map[string]string{}
	switch filepath.Base(path) {
	case "stackset.yaml":
		all["CodeBucketPrefix"], all["CodeKey"] = "code", "v1/function.zip"
	case "installed.yaml":
		all["CodeBucket"], all["CodeKey"] = "code", "v1.zip"
	}
	maps.Copy(all, given)
	stack := b.Stack("provider")
	return stack, stack.Deploy(File(t, path), all)
}

// WithProvider is DeployProvider when it must succeed. It returns the service token.
func (b *Bed) WithProvider(t *testing.T, path string, given map[string]string) string {
	t.Helper()
	stack, err := b.DeployProvider(t, path, given)
	expect.NoError(t, err)
	return stack.Outputs["ServiceToken"]
}

// ProviderTemplates returns the paths of today's templates of the provider.
func ProviderTemplates() []string {
	return []string{"template.yaml", "stackset.yaml", "internal/provider/installed.yaml"}
}
