package domain

import "hasp/internal/domain/access"

// NeedsPadlock reports whether a unit should have a padlock on its door. Where it does not matter, things stay as they are.
func NeedsPadlock(outcome access.Outcome, hasLock, overlocked bool) bool {
	if overlocked {
		return !outcome.Permitted() && outcome != access.Vacant
	}
	return outcome.LockedOut() && !hasLock
}
