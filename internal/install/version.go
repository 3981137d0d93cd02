package install

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"

	"golang.org/x/mod/semver"
)

// The key of the code is VERSION/SHA256.zip. The key is a parameter of the
// provider, so its version can be read wherever its parameters can.
var (
	versionedKey = regexp.MustCompile(`^([^/]+)/[0-9a-f]{64}\.zip$`)
	unsafeInKey  = regexp.MustCompile(`[^\w.-]+`)
)

func keyOf(version string, code []byte) string {
	return fmt.Sprintf("%s/%x.zip", version, sha256.Sum256(code))
}

// versionOf returns "" for a key that names no version.
func versionOf(key string) string {
	match := versionedKey.FindStringSubmatch(key)
	if match == nil {
		return ""
	}
	return match[1]
}

// isOutOfDate reports whether this program would upgrade a provider of some version.
func (in *Installer) isOutOfDate(version string) bool {
	newer := semver.IsValid(in.version()) && semver.Compare(version, in.version()) > 0
	return version != in.version() && !newer
}

// version returns the program's version in the form that a key holds.
func (in *Installer) version() string {
	return cmp.Or(strings.Trim(unsafeInKey.ReplaceAllString(in.Version, "-"), "-"), "devel")
}
