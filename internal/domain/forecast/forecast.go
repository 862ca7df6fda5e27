// Package forecast asks the engine about days to come, with the rent and fees that will have
// been charged by then and the transfers that will have ended. It is pure.
package forecast

import (
	"slices"
	"time"

	"hasp/internal/base/civil"
	"hasp/internal/domain/access"
	"hasp/internal/domain/rent"
)

// Unit is what the checklist reads, and what is scheduled to change it.
type Unit struct {
	access.Unit
	Rent    rent.Schedule
	Fee     rent.LateFee
	Late    rent.Lateness
	LastDay civil.Date // of the tenancy, after a transfer
}

// Due returns the next day on which something scheduled happens, or no date.
func (u *Unit) Due() civil.Date {
	account := u.account()
	return sooner(sooner(u.Rent.Next, account.NextFee(u.Fee)), u.LastDay.AddDays(1))
}

func (u *Unit) account() rent.Account {
	return rent.Account{Standing: rent.Standing{Balance: u.Balance, PaidThrough: u.PaidThrough}, Schedule: u.Rent, Late: u.Late}
}

// On returns the unit as it will be on a day, if nobody does anything.
func (u Unit) On(day civil.Date) Unit {
	if !u.LastDay.IsZero() && day.After(u.LastDay) {
		return Unit{Unit: access.Unit{Facts: access.Facts{Unrentable: u.Unrentable}, HasUnitLock: u.HasUnitLock, HasEntryPoint: u.HasEntryPoint}}
	}
	account := u.account()
	for charged := true; charged; {
		_, charged = account.ChargeDue(u.Fee, day)
	}
	u.Balance, u.PaidThrough, u.Rent, u.Late = account.Balance, account.PaidThrough, account.Schedule, account.Late
	return u
}

// Turn is a change of outcome. The zero Turn is none.
type Turn struct {
	At      time.Time
	Outcome access.Outcome
}

// Coming reports whether there is such a change.
func (t Turn) Coming() bool { return !t.At.IsZero() }

// Day returns the date of the change in a zone, or no date if there is none.
func (t Turn) Day(zone *time.Location) civil.Date {
	if !t.Coming() {
		return civil.Date{}
	}
	return civil.Of(t.At, zone)
}

// Forecast is what lies ahead of one unit.
type Forecast struct {
	Next Turn // the first change of any kind
	Loss Turn // the first that shuts its tenant out
	Gain Turn // the first that lets its tenant in
}

// maxStops bounds the search, since rent falls due for ever. Each charge starts it afresh,
// and at most one stop a day is for rent, so it always sees about two months ahead or more.
const maxStops = 64

// Of returns a forecast for each of one tenant's units at one location.
func Of(policy access.Policy, now time.Time, units []Unit) []Forecast {
	units = slices.Clone(units)
	forecasts := make([]Forecast, len(units))
	inputs, decisions := make([]access.Unit, len(units)), make([]access.Decision, len(units))
	was, opened := make([]access.Outcome, len(units)), make([]bool, len(units))

	for stop := 0; stop < maxStops && !now.IsZero(); stop++ {
		moment := policy.At(now)
		for i := range units {
			units[i] = units[i].On(moment.Today())
			inputs[i] = units[i].Unit
		}
		moment.Decide(inputs, decisions)
		for i := range units {
			outcome := decisions[i].Outcome
			opens := units[i].Opens(outcome)
			if stop > 0 && outcome != was[i] {
				forecasts[i].note(Turn{now, outcome}, opened[i], opens)
			}
			was[i], opened[i] = outcome, opens
		}
		now = nextStop(policy.Zone, units, decisions, forecasts)
	}
	return forecasts
}

func (f *Forecast) note(turn Turn, opened, opens bool) {
	if !f.Next.Coming() {
		f.Next = turn
	}
	if opened && !opens && !f.Loss.Coming() {
		f.Loss = turn
	}
	if opens && !opened && !f.Gain.Coming() {
		f.Gain = turn
	}
}

// nextStop returns the next instant at which an answer could differ, or zero if there is no more to learn.
func nextStop(zone *time.Location, units []Unit, decisions []access.Decision, forecasts []Forecast) (at time.Time) {
	var due civil.Date
	settled := true // more rent cannot reopen what is shut
	for i := range units {
		if next := decisions[i].NextChangeAt; !next.IsZero() && (at.IsZero() || next.Before(at)) {
			at = next
		}
		due = sooner(due, units[i].Due())
		settled = settled && forecasts[i].Loss.Coming() && !decisions[i].Outcome.Permitted() && units[i].LastDay.IsZero()
	}
	if due.IsZero() || settled && at.IsZero() {
		return at
	}
	if start := due.Start(zone); at.IsZero() || start.Before(at) {
		return start
	}
	return at
}

func sooner(a, b civil.Date) civil.Date {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}
