package keyring

import (
	"time"

	"hasp/internal/domain"
)

// OfflineFor is the longest that an app may use a key without asking again.
const OfflineFor = 8 * time.Hour

// expiry returns when a unit's answer runs out, for an app that signed in at issuedAt.
// A kept key must not outlive the decision that gave it, which rent that is about to be charged may end.
func expiry(unit *domain.Unit, issuedAt time.Time) time.Time {
	soonest := issuedAt.Add(OfflineFor)
	for _, next := range []time.Time{unit.Decision.NextChangeAt, unit.Outlook.ChangesAt} {
		if !next.IsZero() && next.Before(soonest) {
			soonest = next
		}
	}
	return soonest
}
