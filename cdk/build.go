package cdk

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/constructs-go/constructs/v10"
)

const functionPackage = "github.com/ensureslr/ensure-slr/lambda"

// built is this process's last build. jsii allows one goroutine, so it has no lock.
var built struct {
	dir string
	err error
}

// buildFunction returns a folder that holds the function, building it only
// once. The folder is in the app's output, where the next synth finds it up to
// date and skips the link.
func buildFunction(scope constructs.Construct) (string, error) {
	if _, err := os.Stat(built.dir); err == nil {
		return built.dir, built.err
	}
	dir, err := filepath.Abs(filepath.Join(*awscdk.Stage_Of(scope).AssetOutdir(), ".ensure-slr"))
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}

	// With these settings, the same source gives the same bytes in any folder.
	cmd := exec.CommandContext(context.Background(), "go", "build", "-trimpath", "-buildvcs=false",
		"-tags=lambda.norpc", "-ldflags=-s -w", "-o", filepath.Join(dir, "bootstrap"), functionPackage)
	cmd.Env = append(cmd.Environ(), "CGO_ENABLED=0", "GOOS=linux", "GOARCH=arm64", "GOARM64=v8.0")
	built.dir, built.err = dir, nil
	if output, err := cmd.CombinedOutput(); err != nil {
		built.err = fmt.Errorf("building %s: %w\n%s"+
			`Synthesize inside the app's Go module with go on the PATH, after "go mod tidy" (and "go mod vendor" if you vendor). `+
			"Or give NewProvider prebuilt Code or a ServiceToken", functionPackage, err, output)
	}
	return built.dir, built.err
}
