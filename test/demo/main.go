// Command demo deploys the example templates on the fake AWS, with the real function.
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"time"

	"github.com/ensureslr/ensure-slr/internal/testbed"
	"github.com/ensureslr/ensure-slr/internal/testbed/fakeiam"
)

const roleName = "AWSServiceRoleForECS"

func main() {
	log.SetFlags(0)
	testbed.Isolate()
	if err := demo(); err != nil {
		log.Fatal(err)
	}
}

func demo() error {
	fmt.Println("This is a simulation: the real function runs against a fake IAM and CloudFormation on 127.0.0.1.")
	fmt.Println("The fake's clock skips the 60 s that a new role is given to propagate.")

	function, err1 := testbed.Build("lambda")
	provider, err2 := os.ReadFile(filepath.Join(testbed.Root(), "template.yaml"))
	app, err3 := os.ReadFile(filepath.Join(testbed.Root(), "examples", "cloudformation", "template.yaml"))
	if err := errors.Join(err1, err2, err3); err != nil {
		return err
	}
	account := fakeiam.New()
	account.TimeLapse = 62 * time.Second
	bed := testbed.OnLoopback(account, "us-east-1", function)
	defer bed.Close()
	bed.Needs, bed.MinAge = map[string][]string{"AWS::ECS::Cluster": {roleName}}, time.Minute

	for i, step := range []struct {
		title string
		do    func() error
	}{
		{"Deploy the provider (template.yaml) in a new account", func() error { return bed.Stack("ensure-slr").Deploy(provider, nil) }},
		{"Deploy a stack that declares the ECS role (examples/cloudformation)", func() error { return bed.Stack("first").Deploy(app, nil) }},
		{"Deploy the same template as a second stack", func() error { return bed.Stack("second").Deploy(app, nil) }},
		{"Delete the first stack", bed.Stack("first").Delete},
	} {
		fmt.Printf("\n%d. %s\n", i+1, step.title)
		if err := step.do(); err != nil {
			return err
		}
		fmt.Println("   calls to IAM:", account.TakeActions())
		if r, ok := account.Role(roleName); ok {
			fmt.Printf("   the account has %s (%s)\n", r.Name, r.ID)
		} else {
			fmt.Println("   the account has no", roleName)
		}
	}
	return nil
}
