package fakeiam

import (
	"strings"
	"time"
)

// bucket is a token bucket that holds one second of calls. AWS says that IAM
// throttles this way, for all callers in an account together, and gives no rates.
type bucket struct {
	used float64
	at   time.Time
}

// take reports whether one more call fits a rate. A rate of zero is no limit.
func (b *bucket) take(perSecond int) bool {
	if perSecond == 0 {
		return true
	}
	rate := float64(perSecond)
	b.used = max(b.used-time.Since(b.at).Seconds()*rate, 0)
	b.at = time.Now()
	if b.used+1 > rate {
		return false
	}
	b.used++
	return true
}

// IsRead reports whether a call changes nothing.
func (c Call) IsRead() bool {
	return strings.HasPrefix(c.Action, "Get") || strings.HasPrefix(c.Action, "List")
}

func (a *Account) withinLimits(call Call) bool {
	if call.IsRead() {
		return a.reads.take(a.ReadLimit) && a.all.take(a.RateLimit)
	}
	return a.writes.take(a.WriteLimit) && a.all.take(a.RateLimit)
}
