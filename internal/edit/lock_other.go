//go:build !unix

package edit

import "os"

func tryLock(*os.File) bool { return true }
