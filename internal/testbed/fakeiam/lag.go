package fakeiam

import (
	"maps"
	"slices"
	"strings"
	"time"
)

// AWS says that IAM is eventually consistent, and gives no bound. The fake's
// model is an assumption: writes take effect at once and in one order, and a
// read shows a role as it was at some earlier moment.

// version is a role as one write left it.
type version struct {
	role    *Role // nil once it is deleted
	visible time.Time
}

// publish lets reads see, from a given time, what is now under a name.
func (a *Account) publish(name string, visible time.Time) {
	key := strings.ToLower(name)
	v := version{visible: visible}
	if r, ok := a.roles[key]; ok {
		v.role = new(r.clone())
	}
	a.versions[key] = append(a.versions[key], v)
}

// wrote publishes a write that was made just now.
func (a *Account) wrote(name string) {
	a.publish(name, time.Now().Add(a.Lag))
}

// readable returns the role that a read finds, or nil.
func (a *Account) readable(name string) *Role {
	at := time.Now().Add(-time.Duration(a.random.Int64N(int64(a.Jitter) + 1)))
	for _, v := range slices.Backward(a.versions[strings.ToLower(name)]) {
		if !v.visible.After(at) {
			return v.role
		}
	}
	return nil
}

// writable returns the role that a write finds, or nil. A new role is missing
// for writes too, until it can be read.
func (a *Account) writable(name string) *Role {
	if r, ok := a.roles[strings.ToLower(name)]; ok && !time.Now().Before(r.visible) {
		return r
	}
	return nil
}

func (r *Role) clone() Role {
	c := *r
	c.Tags = maps.Clone(r.Tags)
	return c
}
