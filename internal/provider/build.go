package provider

import (
	"archive/zip"
	"bytes"
	"context"
	"hash/crc32"
	"os"
	"path/filepath"
	"time"
)

// The architectures that Lambda runs, by Go's names.
const (
	ARM64 = "arm64"
	AMD64 = "amd64"
)

// Handler is the name of the executable that Lambda starts.
const Handler = "bootstrap"

// Lambda runs the function as a user who does not own its files.
const executable = 0o755

// Function returns the provider's function, to be compiled in dir.
func Function(dir, arch string) Program {
	return Program{Package: "lambda", Dir: dir, OS: "linux", Arch: arch}
}

// Build compiles a function in the folder work, and returns the path of a zip
// there that Lambda can run. The zip is the same under any umask and operating
// system. A later build in the same folder repeats only what is out of date.
func Build(ctx context.Context, function Program, work string) (string, error) {
	work, err := filepath.Abs(work)
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(work, 0o755); err != nil {
		return "", err
	}
	bootstrap := filepath.Join(work, Handler)
	archive := filepath.Join(work, "function.zip")
	if err := function.Compile(ctx, bootstrap); err != nil {
		return "", err
	}
	binary, err := os.ReadFile(bootstrap)
	if err != nil {
		return "", err
	}
	if holds(archive, binary) {
		return archive, nil
	}
	packed, err := pack(binary)
	if err != nil {
		return "", err
	}
	return archive, os.WriteFile(archive, packed, 0o644)
}

// holds reports whether the zip at path is whole, and was made from binary.
func holds(path string, binary []byte) bool {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return false
	}
	defer archive.Close()
	return len(archive.File) == 1 && archive.File[0].CRC32 == crc32.ChecksumIEEE(binary)
}

func pack(binary []byte) ([]byte, error) {
	header := &zip.FileHeader{Name: Handler, Method: zip.Deflate, Modified: time.Date(1980, time.January, 1, 0, 0, 0, 0, time.UTC)}
	header.SetMode(executable)

	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	file, err := archive.CreateHeader(header)
	if err != nil {
		return nil, err
	}
	if _, err := file.Write(binary); err != nil {
		return nil, err
	}
	if err := archive.Close(); err != nil {
		return nil, err
	}
	return packed.Bytes(), nil
}
