package access

import (
	"slices"
	"time"

	"hasp/internal/base/money"
)

// Obstacle is one thing that keeps a tenant out of a unit.
type Obstacle struct {
	Outcome Outcome
	// At and Trace are the time and the decision once every earlier obstacle is out of the way.
	At    time.Time
	Trace Trace
}

// Obstacles lists all that keeps the tenant out of units[i], in the order that they would meet it.
// It asks the checklist, takes away whatever decided, and asks again. An empty unit has none.
func (m *Moment) Obstacles(units []Unit, i int) []Obstacle {
	return m.obstaclesWhile(units, i, func(_ *Moment, u *Unit) bool { return u.Occupied })
}

// BlanketObstacles lists what must be dealt with before a unit stops shutting its tenant's other units.
func (m *Moment) BlanketObstacles(u Unit) []Obstacle {
	return m.obstaclesWhile([]Unit{u}, 0, (*Moment).lockedAlone)
}

func (m *Moment) obstaclesWhile(units []Unit, i int, matters func(*Moment, *Unit) bool) (found []Obstacle) {
	units = slices.Clone(units)
	for u := &units[i]; matters(m, u); {
		trace := m.Trace(units, i)
		outcome := trace.Outcome
		if outcome.Permitted() {
			if u.TenantMatched {
				break
			}
			outcome = Unmatched // an override permits the unit, but there is nobody to give the key to
		}
		found = append(found, Obstacle{outcome, m.now, trace})

		switch outcome {
		case NoHardware:
			u.HasUnitLock = true
		case SystemLockout:
			u.Override = u.Override.At(m.now).Beneath()
		case Unrentable:
			u.Unrentable = false
		case Auction:
			u.Auction = false
		case Unmatched:
			u.TenantMatched = true
		case FutureMoveIn:
			m = m.policy.At(u.MoveIn.Start(m.policy.Zone))
		case PMSLockout:
			u.Lockout = false
		case Delinquent:
			u.Balance = money.Amount{}
		default:
			return found // what is left lies with the other units
		}
	}
	return found
}
