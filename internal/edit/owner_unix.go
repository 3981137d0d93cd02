//go:build unix

package edit

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner matters to a container that runs as root on a user's checkout. Others
// may not give a file away, and then it becomes theirs, as with any editor.
func keepOwner(file *os.File, old fs.FileInfo) {
	if stat, ok := old.Sys().(*syscall.Stat_t); ok {
		_ = file.Chown(int(stat.Uid), int(stat.Gid))
	}
}
