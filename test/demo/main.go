// Command demo installs the provider on the fake AWS, and shows the one line at work.
package main

import (
	"bytes"
	"errors"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/ensureslr/ensure-slr/internal/cli"
	"github.com/ensureslr/ensure-slr/internal/testbed"
	"github.com/ensureslr/ensure-slr/internal/testbed/fakeiam"
)

const line = "Transform: EnsureServiceLinkedRoles"

func main() {
	log.SetFlags(0)
	testbed.Isolate()
	if err := demo(); err != nil {
		log.Fatal(err)
	}
}

func demo() error {
	fmt.Println("This is a simulation: the real slr and function run against a fake AWS on 127.0.0.1.")
	fmt.Println("The fake's clock skips the 60 s that a new role is given to propagate.")

	function, err1 := testbed.Build("lambda")
	app, err2 := os.ReadFile(filepath.Join(testbed.Root(), "examples", "cloudformation", "template.yaml"))
	account := fakeiam.New()
	account.TimeLapse = 62 * time.Second
	bed := testbed.OnLoopback(account, "us-east-1", function)
	defer bed.Close()
	bed.Needs, bed.MinAge = map[string][]string{"AWS::ECS::Cluster": {"AWSServiceRoleForECS"}}, time.Minute
	if err := errors.Join(err1, err2, os.Setenv("AWS_ENDPOINT_URL", bed.URL)); err != nil {
		return err
	}

	deploy := func(name string) func() error {
		return func() error {
			err := bed.Stack(name).Deploy(app, nil)
			fmt.Println("   the stack's resources:", slices.Sorted(maps.Keys(bed.Stack(name).Resources)))
			return err
		}
	}
	for i, step := range []struct {
		title string
		do    func() error
	}{
		{"Deploy an ECS cluster in a new account, without ensure-slr", func() error {
			err := bed.Stack("first").Deploy(bytes.Replace(app, []byte(line), nil, 1), nil)
			if err == nil {
				return errors.New("the deploy should have failed")
			}
			fmt.Println("   it fails:", err)
			return nil
		}},
		{"Run slr install\n", install},
		{"Deploy the cluster with that line (examples/cloudformation)", deploy("first")},
		{"Deploy the same template as a second stack", deploy("second")},
		{"Delete the first stack", bed.Stack("first").Delete},
	} {
		fmt.Printf("\n%d. %s\n", i+1, step.title)
		if err := step.do(); err != nil {
			return err
		}
		if calls := account.TakeActions(); calls != nil {
			fmt.Println("   calls to IAM:", calls)
		}
		if roles := account.Names(); roles != nil {
			fmt.Println("   the account's roles:", roles)
		}
	}
	return nil
}

func install() error {
	var progress strings.Builder
	if cli.Run([]string{"install"}, cli.Streams{Out: os.Stdout, Err: &progress}) != 0 {
		return errors.New(progress.String())
	}
	return nil
}
