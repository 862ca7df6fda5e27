package access

import (
	"time"

	"hasp/internal/base/civil"
)

// Decision is an outcome, and how long it holds if no fact changes.
type Decision struct {
	Outcome      Outcome   `json:"outcome"`
	NextChangeAt time.Time `json:"next_change_at,omitzero"` // zero if it holds for good
}

// Equal reports whether both the outcome and its next change are the same.
func (d Decision) Equal(other Decision) bool {
	return d.Outcome == other.Outcome && d.NextChangeAt.Equal(other.NextChangeAt)
}

// Decide fills decisions[i] for units[i]. The units are all of one tenant's at one
// location, or a single unit that has no tenant. It allocates nothing.
func (m *Moment) Decide(units []Unit, decisions []Decision) {
	lockedOut := m.lockedOut(units)
	for i := range units {
		decisions[i] = Decision{Outcome: m.outcomeAmong(units, i, lockedOut)}
	}

	// Outcomes can differ only at a few turning points, so try each in order.
	later := *m
	for unchanged := len(units); unchanged > 0 && later.advance(units); {
		lockedOut = later.lockedOut(units)
		for i := range units {
			if d := &decisions[i]; d.NextChangeAt.IsZero() && later.outcomeAmong(units, i, lockedOut) != d.Outcome {
				d.NextChangeAt = later.now
				unchanged--
			}
		}
	}
}

// DecideOne returns the decision for units[i], among the same units as Decide takes.
func (m *Moment) DecideOne(units []Unit, i int) Decision {
	decisions := make([]Decision, len(units))
	m.Decide(units, decisions)
	return decisions[i]
}

// OutcomeOf is DecideOne without the search for the next change.
func (m *Moment) OutcomeOf(units []Unit, i int) Outcome {
	return m.outcomeAmong(units, i, m.lockedOut(units))
}

// advance moves m to the next instant at which a step could answer differently
// for any of the units, and reports whether there is one.
func (m *Moment) advance(units []Unit) bool {
	var day civil.Date
	var overrideEnd time.Time
	for i := range units {
		u := &units[i]
		day = m.soonerDay(day, u.MoveIn)
		if m.checkLockoutFlag(u).pass == Forgiven {
			day = m.soonerDay(day, m.policy.LastForgivenDay(u.MoveIn).AddDays(1))
		}
		if m.checkMoney(u).pass == WithinGrace {
			day = m.soonerDay(day, m.policy.LastGraceDay(u.PaidThrough).AddDays(1))
		}
		if end := u.Override.At(m.now).Until; end.After(m.now) && (overrideEnd.IsZero() || end.Before(overrideEnd)) {
			overrideEnd = end
		}
	}

	if !day.IsZero() {
		if start := day.Start(m.policy.Zone); overrideEnd.IsZero() || start.Before(overrideEnd) {
			m.now, m.today = start, day
			return true
		}
	}
	if overrideEnd.IsZero() {
		return false
	}
	m.now, m.today = overrideEnd.UTC(), civil.Of(overrideEnd, m.policy.Zone)
	return true
}

// soonerDay returns whichever of the two days comes first after today.
func (m *Moment) soonerDay(best, candidate civil.Date) civil.Date {
	if candidate.After(m.today) && (best.IsZero() || candidate.Before(best)) {
		return candidate
	}
	return best
}
