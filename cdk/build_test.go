package cdk_test

import (
	"archive/zip"
	"bytes"
	"debug/elf"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awslambda"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsservicecatalog"

	"github.com/ensureslr/ensure-slr/cdk"
	"github.com/ensureslr/ensure-slr/internal/testbed/expect"
)

func bundling(stacks ...string) awscdk.App {
	return awscdk.NewApp(&awscdk.AppProps{Context: &map[string]any{"aws:cdk:bundling-stacks": append([]string{}, stacks...)}})
}

func TestTheAssetIsAZipThatLambdaCanRun(t *testing.T) {
	for architecture, machine := range map[awslambda.Architecture]elf.Machine{
		awslambda.Architecture_ARM_64(): elf.EM_AARCH64,
		awslambda.Architecture_X86_64(): elf.EM_X86_64,
	} {
		app := bundling("App")
		stack := awscdk.NewStack(app, new("App"), nil)
		cdk.NewProvider(stack, &cdk.ProviderProps{Architecture: architecture})
		expect.Contains(t, synth(t, stack).property(typeFunction, "Architectures"), *architecture.Name())

		assets, _ := filepath.Glob(filepath.Join(*app.Outdir(), "asset.*.zip"))
		archive, err := zip.OpenReader(assets[0])
		expect.NoError(t, err)
		defer archive.Close()
		expect.Equal(t, "mode", archive.File[0].Mode(), 0o755)
		bootstrap, err := fs.ReadFile(archive, "bootstrap")
		expect.NoError(t, err)
		binary, err := elf.NewFile(bytes.NewReader(bootstrap))
		expect.NoError(t, err)
		expect.Equal(t, "machine", binary.Machine, machine)
	}
}

// Users' snapshot tests hold this key.
func TestNothingIsBuiltWhereBundlingIsSkipped(t *testing.T) {
	for _, app := range []awscdk.App{bundling(), bundling("Other")} {
		stack := awscdk.NewStack(app, new("App"), nil)
		declare(stack, "Ecs", ecs)
		expect.Contains(t, synth(t, stack).property(typeFunction, "Code"), `"S3Key":"cb534d67040c2a8d5c451b28829e0121d842651138affe21d723b034dac38f4a.zip"`)

		work, err := os.ReadDir(filepath.Join(*app.Outdir(), ".ensure-slr"))
		expect.NoError(t, err)
		expect.Equal(t, "files beside the placeholder", len(work)-1, 0)
	}
}

func TestStacksThatCannotHoldAnAsset(t *testing.T) {
	for path, build := range map[string]func(awscdk.App) awscdk.Stack{
		"Bare": func(app awscdk.App) awscdk.Stack {
			return awscdk.NewStack(app, new("Bare"), &awscdk.StackProps{Synthesizer: awscdk.NewBootstraplessSynthesizer(&awscdk.BootstraplessSynthesizerProps{})})
		},
		"Catalog/Product": func(app awscdk.App) awscdk.Stack {
			return awsservicecatalog.NewProductStack(awscdk.NewStack(app, new("Catalog"), nil), new("Product"), nil)
		},
	} {
		app := awscdk.NewApp(nil)
		cdk.EnsureServiceLinkedRoles(app, nil)
		cluster(build(app))
		expect.Contains(t, synthError(app), "the stack "+path+" cannot hold", "ServiceToken", "Exclude")
	}
}
