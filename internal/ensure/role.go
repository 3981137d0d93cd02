package ensure

import "time"

// Role is a service-linked role as IAM reported it.
type Role struct {
	Name, ID, ARN, Path string
	// Created is true if this client surely made the role.
	Created bool

	description string
	tags        map[string]string
	readAt      time.Time     // by the local clock
	iamTime     time.Time     // readAt, by IAM's clock
	minAge      time.Duration // the least that its age can have been at readAt
}

// wasRead is false of a role that is known only from IAM's answer to a create.
func (r Role) wasRead() bool {
	return !r.readAt.IsZero()
}

// now returns the time by IAM's clock, which every stack shares.
func (r Role) now() time.Time {
	return r.iamTime.Add(time.Since(r.readAt))
}

func (r Role) hasTag(key string) bool {
	_, ok := r.tags[key]
	return ok
}

// outcome says in the log how the role was ensured.
func (r Role) outcome() string {
	if r.Created {
		return "created"
	}
	return "adopted"
}
