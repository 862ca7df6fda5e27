package domain

import "time"

// ClockSkew is how far ahead a stored time may be with no clock at fault: servers differ, and a write may wait for a lock.
const ClockSkew = 30 * time.Second

// InFuture reports whether a stored time can only have come from a clock that has since gone back.
func InFuture(stored, now time.Time) bool { return stored.After(now.Add(ClockSkew)) }

// ClockJump says that the clock went back after a location was written to.
type ClockJump struct {
	LocationID LocationID
	ReachedAt  time.Time // the latest that it had read
	NoticedAt  time.Time // what it read afterwards
}
