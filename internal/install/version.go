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
	return version != in.version() && !in.isOlderThan(version)
}

// isOlderThan is false for a program that was built without a version.
func (in *Installer) isOlderThan(version string) bool {
	return semver.IsValid(in.version()) && semver.Compare(in.version(), version) < 0
}

// checkDowngrade refuses to replace a provider with an older one, which would refuse newer templates.
func (in *Installer) checkDowngrade(r Request, what string, parameters map[string]string) error {
	deployed := versionOf(parameters[codeKey])
	if r.AllowDowngrade || !in.isOlderThan(deployed) {
		return nil
	}
	return fmt.Errorf("%s has %s, and this slr is the older %s, so nothing was changed. Use a newer slr. To go back on purpose, give --code with the function.zip of %[3]s",
		what, deployed, in.version())
}

// version returns the program's version in the form that a key holds.
func (in *Installer) version() string {
	return cmp.Or(strings.Trim(unsafeInKey.ReplaceAllString(in.Version, "-"), "-"), "devel")
}
