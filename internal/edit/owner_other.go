//go:build !unix

package edit

import (
	"io/fs"
	"os"
)

func keepOwner(*os.File, fs.FileInfo) {}
