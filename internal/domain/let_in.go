package domain

import (
	"slices"
	"time"

	"hasp/internal/domain/access"
)

// MaxDeskLetIn is the longest that support and staff can let a tenant in for.
const MaxDeskLetIn = time.Hour

// DeskCanLetIn reports whether the tenant is shut out of the unit, and only by what support and staff may set aside.
// What a manager decided and an auction are not among those, even when they reach the unit from another.
func (h Household) DeskCanLetIn(now time.Time) bool {
	held := func(i int) bool {
		u := &h.Units[i]
		return u.Auction || u.Override.At(now).Locks() || u.Lockout && h.Owner(u, access.PMSLockout) == Standalone
	}
	if h.Unit().Archived() || held(h.Subject) {
		return false
	}
	obstacles := h.Location.Policy.At(now).Obstacles(h.Inputs(), h.Subject)
	return len(obstacles) > 0 && !slices.ContainsFunc(obstacles, func(o access.Obstacle) bool {
		return o.Outcome.State() != access.StateDenied || slices.ContainsFunc(o.Trace.LockedBy, held)
	})
}
