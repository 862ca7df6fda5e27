package keys

import (
	"time"

	"hasp/internal/store"
)

// OfflineFor is the longest that an app may use a key without asking again.
const OfflineFor = 8 * time.Hour

// expiry returns when a unit's answer runs out, for an app that signed in at issuedAt.
// A kept key must not outlive the decision that gave it.
func expiry(unit *store.Unit, issuedAt time.Time) time.Time {
	longest := issuedAt.Add(OfflineFor)
	if next := unit.Decision.NextChangeAt; !next.IsZero() && next.Before(longest) {
		return next
	}
	return longest
}
