// Package fakecfn deploys templates as CloudFormation would, as far as the
// tests need: macros, dependency order, string properties, exports, replacement,
// clean-up and rollback. It also serves the API calls that "slr install" makes.
// It shares no logic with the product.
package fakecfn

import (
	"fmt"
	"hash/crc32"
	"sync"
	"time"

	"github.com/ensureslr/ensure-slr/internal/testbed/fakeiam"
	"github.com/ensureslr/ensure-slr/internal/testbed/wire"
)

// Function is a deployed Lambda function.
type Function struct {
	Role    string // the name of its role, which the fake IAM takes as an access key
	Region  string
	Timeout time.Duration
	Code    string // its zip, if that came from a bucket of this Cloud
}

// Cloud is CloudFormation in one region of an account. Different stacks may be
// deployed at once.
type Cloud struct {
	IAM    *fakeiam.Account
	Region string
	// URL is where the Cloud is served, to receive answers.
	URL string
	// Invoke runs a function on an event, and returns its response when it has ended.
	Invoke func(fn Function, event []byte) ([]byte, error)
	// Needs lists, by resource type, the roles that must exist and be MinAge old
	// for such a resource to be created.
	Needs map[string][]string
	// NeedsOf is Needs for roles that depend on a resource's properties.
	NeedsOf func(*Resource) []string
	MinAge  time.Duration
	// Fault chooses how the upload of an answer goes wrong.
	Fault func() wire.Fault
	// Observe sees every request once the function has ended.
	Observe func(Exchange)
	// Templates holds the templates of nested stacks, by URL. Any other nested stack stays empty.
	Templates map[string][]byte
	// Pace is how long each resource takes to create or update.
	Pace time.Duration
	// Refuse holds why a resource cannot be created or updated, by logical ID.
	Refuse map[string]string
	// Deny lists the API actions that the caller may not use.
	Deny []string
	// DenyReason ends the message of such a denial.
	DenyReason string
	// Invalid holds why validation refuses a resource, by logical ID.
	Invalid map[string]string
	// CallFault chooses how a call to the API goes wrong. Calls to it never overlap.
	CallFault func(action string) wire.Fault
	// StackLag and EventLag are how far DescribeStacks and DescribeStackEvents are behind.
	StackLag, EventLag time.Duration
	// Aliases holds the names of stacks, by alias.
	Aliases map[string]string
	// OtherBuckets reads code from a bucket of another account. Without it, such a bucket holds anything.
	OtherBuckets func(bucket, key string) (string, error)

	mu        sync.Mutex
	serial    int
	stacks    map[string]*Stack
	functions map[string]Function
	exports   map[string]string
	macros    map[string]string            // the function's ARN, by the macro's name
	buckets   map[string]map[string]string // the objects, by bucket and key
	answers   map[string]*upload           // by the URI they are signed for
	parents   map[string]string            // the parent's ID, by the name of a nested stack
	tokens    map[string]bool              // every ClientRequestToken that was used
	calls     []string
}

// New returns a Cloud with no stacks. The caller sets URL and Invoke.
func New(account *fakeiam.Account, region string) *Cloud {
	return &Cloud{
		IAM:       account,
		Region:    region,
		stacks:    map[string]*Stack{},
		functions: map[string]Function{},
		exports:   map[string]string{},
		macros:    map[string]string{},
		buckets:   map[string]map[string]string{},
		answers:   map[string]*upload{},
		parents:   map[string]string{},
		tokens:    map[string]bool{},
	}
}

// AddFunction deploys a function outside any stack, and returns its ARN.
func (c *Cloud) AddFunction(name string, fn Function) string {
	c.mu.Lock()
	defer c.mu.Unlock()
	arn := c.arn("lambda", "function:"+name)
	fn.Region = c.Region
	c.functions[arn] = fn
	return arn
}

// Function returns the function that has this ARN.
func (c *Cloud) Function(arn string) (Function, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	fn, ok := c.functions[arn]
	return fn, ok
}

// Stack returns the stack of that name, which is empty until it is deployed.
func (c *Cloud) Stack(name string) *Stack {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.stacks[name] == nil {
		c.stacks[name] = &Stack{cloud: c, name: name}
	}
	return c.stacks[name]
}

// uuid returns an ID that is unique in the account.
func (c *Cloud) uuid() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.serial++
	return fmt.Sprintf("%08x-0000-4000-8000-%012d", crc32.ChecksumIEEE([]byte(c.Region)), c.serial)
}

func (c *Cloud) arn(service, resource string) string {
	return fmt.Sprintf("arn:%s:%s:%s:%s:%s", c.IAM.Partition, service, c.Region, c.IAM.ID, resource)
}
