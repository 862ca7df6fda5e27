package outbound

import (
	"errors"
	"time"
)

// Backoff is the retry policy: a wait that doubles with each failure in a row, up to Most.
type Backoff struct{ First, Most time.Duration }

// After returns how long to stay away after that many failures, the last of which was err.
// A vendor that asked for longer gets it, up to a day.
func (b Backoff) After(failures int, err error) time.Duration {
	wait := b.First
	for ; failures > 1 && wait < b.Most; failures-- {
		wait *= 2
	}
	wait = min(wait, b.Most)
	if failure, ok := errors.AsType[*Error](err); ok {
		return max(wait, min(failure.RetryAfter, 24*time.Hour))
	}
	return wait
}

// Within one Fetch. A vendor that asks for a longer wait ends it, and Error.RetryAfter tells the caller.
const maxAttempts = 4

var betweenAttempts = Backoff{First: 2 * time.Second, Most: 2 * time.Minute}
