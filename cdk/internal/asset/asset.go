// Package asset builds the provider's function at synth.
package asset

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awslambda"
	"github.com/aws/constructs-go/constructs/v10"

	"github.com/ensureslr/ensure-slr/cdk/internal/construct"
	program "github.com/ensureslr/ensure-slr/internal/provider"
)

// placeholder stands for the function where CDK skips bundling. Snapshot tests
// hold its hash, so it must not change. It is no zip, so that Lambda refuses it
// at once if it is ever deployed.
const placeholder = "ensure-slr did not build its function, because CDK skipped bundling for this stack.\n"

// Code returns the function as an asset of scope's stack.
func Code(scope constructs.Construct, architecture awslambda.Architecture) (awslambda.Code, error) {
	// In the app's output, the next synth finds the build up to date.
	work := filepath.Join(*awscdk.Stage_Of(scope).AssetOutdir(), ".ensure-slr")
	stack := awscdk.Stack_Of(scope)

	var archive string
	var err error
	if bundles(stack) {
		archive, err = build(work, *architecture.Name())
	} else {
		archive, err = writePlaceholder(work)
	}
	if err != nil {
		return nil, err
	}

	// Only the stack's synthesizer knows whether it takes assets.
	code := awslambda.Code_FromAsset(&archive, nil)
	if err := construct.Try(func() { code.Bind(scope) }); err != nil {
		return nil, fmt.Errorf("the stack %s cannot hold the provider's code as an asset (%w). "+
			"Give its provider the ServiceToken of a shared provider, with NewProvider or the Provider prop of EnsureServiceLinkedRoles. "+
			"Or, if its roles are made elsewhere, add them to Exclude", construct.Path(stack), err)
	}
	return code, nil
}

// bundles reports whether this run of CDK may deploy the stack.
func bundles(stack awscdk.Stack) bool {
	return *stack.BundlingRequired() || construct.IsProduct(stack) && bundles(awscdk.Stack_Of(stack.Node().Scope()))
}

// built is the result of one build.
type built struct {
	dir, archive string
	err          error
}

// builds holds this process's builds by architecture. jsii allows one goroutine,
// so it has no lock.
var builds = map[string]built{}

// build returns the function's zip. It builds again only if the folder is gone.
func build(work, architecture string) (string, error) {
	last := builds[architecture]
	if _, err := os.Stat(last.dir); err == nil {
		return last.archive, last.err
	}
	goarch := program.ARM64
	if architecture == *awslambda.Architecture_X86_64().Name() {
		goarch = program.AMD64
	}
	dir := filepath.Join(work, goarch)
	archive, err := program.Build(context.Background(), program.Function("", goarch), dir)
	if err != nil {
		err = fmt.Errorf("building the provider's function: %w\n"+
			`Synthesize inside the app's Go module with go on the PATH, after "go mod tidy" (and "go mod vendor" if you vendor). `+
			"Or give the provider prebuilt Code or a ServiceToken", err)
	}
	builds[architecture] = built{dir, archive, err}
	return archive, err
}

func writePlaceholder(work string) (string, error) {
	if err := os.MkdirAll(work, 0o755); err != nil {
		return "", err
	}
	path := filepath.Join(work, "placeholder.zip")
	return path, os.WriteFile(path, []byte(placeholder), 0o644)
}
