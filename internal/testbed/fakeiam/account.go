// Package fakeiam is IAM's service-linked role API over HTTP, for the real SDK
// to talk to. It gives the answers recorded from AWS, and shares no logic with
// the product.
package fakeiam

import (
	_ "embed"
	"fmt"
	"math/rand/v2"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/ensureslr/ensure-slr/internal/testbed/wire"
)

// Admin is the access key that may do anything. Any other key stands for the
// role of that name, and may do what PutPolicy gave it.
const Admin = "admin"

//go:embed services.txt
var servicesData string

// Service is a principal that IAM has a role template for.
type Service struct {
	RoleName    string
	TakesSuffix bool
}

// Role is a role in the account.
type Role struct {
	Name, Path, ID, Description string
	Created                     time.Time // by IAM's clock
	Tags                        map[string]string
	UsedBy                      []string // resources that block its deletion

	visible time.Time
}

// Call is a request that reached IAM.
type Call struct {
	Action string
	Params url.Values
}

// Account is one AWS account. Set its fields while no request is running.
type Account struct {
	Partition, ID string
	Services      map[string]Service

	Lag       time.Duration // how late every write, and a deletion task, becomes readable
	Jitter    time.Duration // each read is up to this much further behind, so reads can go back in time
	TaskLag   time.Duration // how much later still a deletion task becomes readable
	Skew      time.Duration // how far IAM's clock is ahead of the caller's
	TimeLapse time.Duration // how far IAM's clock jumps after a create
	Deletion  time.Duration // how long a deletion task runs

	// The account's limits in calls a second: on all calls, on reads and on
	// writes. Zero is no limit.
	RateLimit, ReadLimit, WriteLimit int

	// Fault chooses how a call goes wrong. Calls to it never overlap.
	Fault func(Call) wire.Fault
	// Deny returns why an SCP or boundary denies a call, or "" if none does.
	Deny func(Call) string
	// Refuse returns the message of an InvalidInput for a call, or "".
	Refuse func(Call) string

	mu       sync.Mutex
	roles    map[string]*Role     // by lower-case name
	versions map[string][]version // likewise, oldest first
	tasks    []*task
	policies map[string]map[string]Policy // by role, then policy name
	calls    []Call
	deleted  []Role
	serial   int
	random   *rand.Rand

	all, reads, writes bucket
}

// New returns an account with no roles.
func New() *Account {
	a := &Account{
		Partition: "aws",
		ID:        "111122223333",
		Services:  map[string]Service{},
		roles:     map[string]*Role{},
		versions:  map[string][]version{},
		random:    rand.New(rand.NewPCG(1, 1)),
		policies:  map[string]map[string]Policy{},
	}
	for line := range strings.Lines(servicesData) {
		if field := strings.Fields(line); field[0] != "#" {
			a.Services[field[0]] = Service{RoleName: field[1], TakesSuffix: len(field) > 2}
		}
	}
	return a
}

// Invent offers n made-up services besides the real ones, and returns their principals.
func (a *Account) Invent(n int) []string {
	var services []string
	for i := range n {
		service := fmt.Sprintf("service%d.amazonaws.com", i)
		a.Services[service] = Service{RoleName: fmt.Sprintf("AWSServiceRoleForService%d", i)}
		services = append(services, service)
	}
	return services
}

// Add puts a role of some age in the account, as somebody else would.
func (a *Account) Add(path, name string, age time.Duration) {
	a.mu.Lock()
	defer a.mu.Unlock()
	r := a.add(path, name)
	r.Created = r.Created.Add(-age)
	r.visible = time.Time{}
	a.publish(name, r.visible)
}

// AddOld puts a service's role in the account, a year old.
func (a *Account) AddOld(service string) {
	a.Add("/aws-service-role/"+service+"/", a.Services[service].RoleName, 365*24*time.Hour)
}

// Remove takes a role away behind the product's back.
func (a *Account) Remove(name string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	delete(a.roles, strings.ToLower(name))
	a.wrote(name)
}

// Tag puts a tag on a role, as somebody did long ago.
func (a *Account) Tag(name, key, value string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.roles[strings.ToLower(name)].Tags[key] = value
	a.publish(name, time.Time{})
}

// Use sets the resources that use a role.
func (a *Account) Use(name string, resources ...string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.roles[strings.ToLower(name)].UsedBy = resources
}

// Role returns a role, whether or not the API shows it yet.
func (a *Account) Role(name string) (Role, bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.finishTasks()
	r, ok := a.roles[strings.ToLower(name)]
	if !ok {
		return Role{}, false
	}
	return r.clone(), true
}

// Age returns how old a role is.
func (a *Account) Age(r Role) time.Duration {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.now().Sub(r.Created)
}

// Names returns the names of all roles, sorted.
func (a *Account) Names() []string {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.finishTasks()
	var names []string
	for _, r := range a.roles {
		names = append(names, r.Name)
	}
	slices.Sort(names)
	return names
}

// Deleted returns the roles that the API deleted, as they last were.
func (a *Account) Deleted() []Role {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.finishTasks()
	return slices.Clone(a.deleted)
}

// TakeActions returns the actions called since it last returned.
func (a *Account) TakeActions() []string {
	a.mu.Lock()
	defer a.mu.Unlock()
	var actions []string
	for _, call := range a.calls {
		actions = append(actions, call.Action)
	}
	a.calls = nil
	return actions
}

// ARN returns the ARN of a role in this account.
func (a *Account) ARN(path, name string) string {
	return fmt.Sprintf("arn:%s:iam::%s:role%s%s", a.Partition, a.ID, path, name)
}

func (a *Account) now() time.Time { return time.Now().Add(a.Skew) }

func (a *Account) add(path, name string) *Role {
	a.serial++
	r := &Role{
		Name:    name,
		Path:    path,
		ID:      fmt.Sprintf("AROA%017d", a.serial),
		Created: a.now(),
		Tags:    map[string]string{},
		visible: time.Now().Add(a.Lag),
	}
	a.roles[strings.ToLower(name)] = r
	return r
}
