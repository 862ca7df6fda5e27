package keys

import (
	"time"

	"hasp/internal/store"
)

// OfflineFor is the longest that an app may use a key without asking again.
const OfflineFor = 8 * time.Hour

// NextChange returns when a unit's decision runs out if nobody does anything, or the zero time for never.
// Rent that is about to be charged, or a transfer's last day, may end it before the decision itself says.
func NextChange(unit *store.Unit) time.Time {
	return sooner(unit.Decision.NextChangeAt, unit.Outlook.ChangesAt)
}

// expiry returns when an app that signed in at issuedAt must ask again. A kept key must not outlive the decision that gave it.
func expiry(unit *store.Unit, issuedAt time.Time) time.Time {
	return sooner(issuedAt.Add(OfflineFor), NextChange(unit))
}

func sooner(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}
