//go:build ensure_slr_never

package cdk

// The tag is never set. "go mod tidy" and "go mod vendor" ignore tags, so this
// import brings what building the function needs into the user's module.
import _ "github.com/ensureslr/ensure-slr/lambda"
