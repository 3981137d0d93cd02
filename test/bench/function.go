package main

import (
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/ensureslr/ensure-slr/internal/testbed"
	"github.com/ensureslr/ensure-slr/internal/testbed/fakecfn"
	"github.com/ensureslr/ensure-slr/internal/testbed/fakeiam"
)

//go:embed runtime.js
var nodeRuntime []byte

func coldStart() error {
	ours, err1 := testbed.Build("lambda")
	floor, err2 := testbed.Build("test/bench/floor")
	peer, err3 := installPeer()
	if err := errors.Join(err1, err2, err3); err != nil {
		return err
	}
	const service = "ecs.amazonaws.com"
	existing := func(account *fakeiam.Account) { account.AddOld(service) }
	m, err := alternate(51,
		invoke(existing, `{"AWSServiceName": "`+service+`"}`, ours),
		invoke(existing, `{}`, floor),
		invoke(existing, `{"awsServiceName": "`+service+`", "waitTimeSeconds": "0"}`, peer...))
	if err != nil {
		return err
	}
	for i, name := range []string{"ensure-slr", "floor", "upsert-slr"} {
		fmt.Printf("  %-11s %s\n", name, m[i])
	}
	fmt.Printf("  against upsert-slr: %.1f times faster, %.1f times smaller\n", m[2].took.Seconds()/m[0].took.Seconds(), float64(m[2].peakKB)/float64(m[0].peakKB))
	fmt.Printf("  against the floor: %.2f times the time, %.2f times the memory\n", m[0].took.Seconds()/m[1].took.Seconds(), float64(m[0].peakKB)/float64(m[1].peakKB))
	return nil
}

func lists() error {
	function, err := testbed.Build("lambda")
	if err != nil {
		return err
	}
	for _, n := range []int{30, 300} {
		services := fakeiam.New().Invent(n)
		offer := func(account *fakeiam.Account) { account.Invent(n) }
		m, err := alternate(11, invoke(offer, `{"PropagationSeconds": "0", "AWSServiceNames": ["`+strings.Join(services, `", "`)+`"]}`, function))
		if err != nil {
			return err
		}
		fmt.Printf("  %3d new roles %s\n", n, m[0])
	}
	return nil
}

func (s sample) String() string {
	return fmt.Sprintf("%7.1f ms %6.1f MiB %4d IAM calls", s.took.Seconds()*1000, float64(s.peakKB)/1024, s.calls)
}

// invoke is the subject that starts a function cold, and times its answer to a Create.
func invoke(prepare func(*fakeiam.Account), properties string, command ...string) func() (sample, error) {
	return func() (sample, error) {
		account := fakeiam.New()
		prepare(account)
		bed := testbed.OnLoopback(account, "us-east-1")
		defer bed.Close()

		var s sample
		var unmeasured error
		bed.Invoke = func(fn fakecfn.Function, event []byte) ([]byte, error) {
			process := bed.Process(fn, command...)
			process.Inspect = func(pid int) { s.peakKB, unmeasured = peakKB(pid) }
			response, _, err := process.Invoke(event)
			return response, err
		}
		x := bed.Send(fakecfn.Function{Role: fakeiam.Admin, Region: bed.Region, Timeout: 5 * time.Minute}, fakecfn.Event{
			RequestType: "Create", StackID: "stack", LogicalID: "Role", ResourceProperties: json.RawMessage(properties),
		})
		if x.Err != nil || x.Answer.Status != "SUCCESS" {
			return s, errors.Join(fmt.Errorf("%s answered %+v", command, x.Answer), x.Err)
		}
		s.took, s.calls = x.Took, len(account.TakeActions())
		return s, unmeasured
	}
}

func peakKB(pid int) (kB int, err error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if err != nil {
		return 0, err
	}
	_, value, _ := strings.Cut(string(status), "VmHWM:")
	_, err = fmt.Sscan(value, &kB)
	return kB, err
}

// installPeer installs upsert-slr, and returns the command that runs its handler.
func installPeer() ([]string, error) {
	dir := filepath.Join(testbed.Root(), "build", "peer")
	if _, err := testbed.Run(testbed.Root(), nil, "npm", "install", "--prefix", dir, "--ignore-scripts", "--legacy-peer-deps",
		"--no-audit", "upsert-slr@1.0.6", "@aws-sdk/client-iam@3"); err != nil {
		return nil, err
	}
	node, err := exec.LookPath("node")
	script := filepath.Join(dir, "runtime.js")
	return []string{node, script}, errors.Join(err, os.WriteFile(script, nodeRuntime, 0o644))
}
