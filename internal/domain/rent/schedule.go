// Package rent is the arithmetic of a tenancy's money: its periods, the charges that
// have fallen due, and how far what was paid reaches. It has no clock and no storage.
package rent

import (
	"sort"
	"time"

	"hasp/internal/base/civil"
	"hasp/internal/base/money"
)

// Period is how often rent is charged.
type Period string

// The periods.
const (
	Monthly    Period = "monthly"
	FourWeekly Period = "four_weekly"
	Weekly     Period = "weekly"
)

// Periods lists every period.
var Periods = []Period{Monthly, FourWeekly, Weekly}

var periodDays = map[Period]int{FourWeekly: 28, Weekly: 7}

// Terms say how much is charged, and how often. The zero Terms are no rent.
type Terms struct {
	Rent   money.Amount `json:"rent"`
	Period Period       `json:"period"`
}

// Equal reports whether both the rent and the period are the same.
func (t Terms) Equal(other Terms) bool { return t.Period == other.Period && t.Rent.Equal(other.Rent) }

// From returns the schedule whose first period begins on a day.
func (t Terms) From(first civil.Date) Schedule {
	_, _, day := first.Parts()
	return Schedule{Terms: t, Next: first, Day: day}
}

// Schedule lays terms on the calendar. The zero Schedule charges nothing.
type Schedule struct {
	Terms
	Next civil.Date `json:"next"`          // the first day of the first period that has not been charged
	Day  int        `json:"day"`           // the day on which monthly periods begin, in months that have it
	Then *Schedule  `json:"then,omitzero"` // other terms, which take over on their Next
}

// IsZero reports whether there is no rent.
func (s Schedule) IsZero() bool { return s.Period == "" }

// Equal reports whether both would make the same charges.
func (s Schedule) Equal(other Schedule) bool {
	return s.Next == other.Next && s.Day == other.Day && s.Terms.Equal(other.Terms) &&
		(s.Then == other.Then || s.Then != nil && other.Then != nil && s.Then.Equal(*other.Then))
}

// Latest returns the terms that the schedule ends on.
func (s Schedule) Latest() Terms { return s.Last().Terms }

// Last returns the schedule from its last change of terms on.
func (s Schedule) Last() Schedule {
	if s.Then != nil {
		return s.Then.Last()
	}
	return s
}

// With returns the schedule under other terms, from its first period that begins on a day or later.
func (s Schedule) With(terms Terms, from civil.Date) Schedule {
	if s.Then != nil && from.After(s.Then.Next) {
		s.Then = new(s.Then.With(terms, from))
		return s
	}
	s.Then = nil
	then := s.skip(s.Begun(from.AddDays(-1)))
	if then.Terms = terms; terms.Period != s.Period {
		then = terms.From(then.Next)
	}
	if then.Next == s.Next {
		return then
	}
	if !terms.Equal(s.Terms) {
		s.Then = &then
	}
	return s
}

// skip returns the schedule whose next period is this one's nth.
func (s Schedule) skip(n int) Schedule {
	if n == 0 {
		return s
	}
	if s.Then != nil {
		if own := s.ownPeriods(); n >= own {
			return s.Then.skip(n - own)
		}
	}
	if s.Period != Monthly {
		s.Next = s.Next.AddDays(n * periodDays[s.Period])
		return s
	}
	year, month, _ := s.Next.Parts()
	last := time.Date(year, month+time.Month(n)+1, 0, 0, 0, 0, 0, time.UTC)
	s.Next = civil.Of(last, time.UTC).AddDays(min(s.Day-last.Day(), 0))
	return s
}

// ownPeriods returns how many periods come before Then takes over.
func (s Schedule) ownPeriods() int {
	until := s.Then.Next
	s.Then = nil
	return s.periodOf(until)
}

// cost returns the rent of the next n periods, in cents.
func (s Schedule) cost(n int) int64 {
	if s.Then != nil {
		if own := s.ownPeriods(); n > own {
			return s.cost(own) + s.Then.cost(n-own)
		}
	}
	if n > 0 && s.Prorated() {
		_, _, days := s.end(0).Parts()
		return nearest(s.Rent.Cents()*int64(s.start(1).DaysSince(s.Next)), int64(days)) + int64(n-1)*s.Rent.Cents()
	}
	return int64(n) * s.Rent.Cents()
}

// Prorated reports whether the next period is only the rest of a month, and costs its share of the month's days.
func (s Schedule) Prorated() bool {
	_, _, day := s.Next.Parts()
	return s.Period == Monthly && s.Day == 1 && day > 1
}

// NextRent returns what the next period costs.
func (s Schedule) NextRent() money.Amount { return money.FromCents(s.cost(1)) }

// At returns the terms of the first period that begins on a day or later.
func (s Schedule) At(day civil.Date) Terms { return s.skip(s.Begun(day.AddDays(-1))).Terms }

// movedTo returns the schedule with its periods beginning on another day.
func (s Schedule) movedTo(first civil.Date) Schedule {
	return s.relaid(s.From(first))
}

// relaid returns moved, with the changes of terms that lie ahead of s.
func (s Schedule) relaid(moved Schedule) Schedule {
	for then := s.Then; then != nil; then = then.Then {
		moved = moved.With(then.Terms, then.Next)
	}
	return moved
}

// Begun returns how many periods have begun by a day and have not been charged.
func (s Schedule) Begun(by civil.Date) int {
	if s.IsZero() || by.Before(s.Next) {
		return 0
	}
	return s.periodOf(by) + 1
}

// start returns the first day of the nth period. Period 0 begins on Next, and earlier ones are negative.
func (s Schedule) start(n int) civil.Date { return s.skip(n).Next }

func (s Schedule) end(n int) civil.Date { return s.start(n + 1).AddDays(-1) }

// periodOf returns the number of the period that holds a day.
func (s Schedule) periodOf(day civil.Date) (n int) {
	if s.Then != nil && !day.Before(s.Then.Next) {
		return s.ownPeriods() + s.Then.periodOf(day)
	}
	if s.Period == Monthly {
		year, month, _ := day.Parts()
		nextYear, nextMonth, _ := s.Next.Parts()
		n = (year-nextYear)*12 + int(month-nextMonth)
	} else {
		n = day.DaysSince(s.Next) / periodDays[s.Period]
	}
	if s.start(n).After(day) {
		n--
	}
	return n
}

// maxAhead bounds how many periods a credit is counted towards, so that dates stay on the calendar.
const maxAhead = 1200

// coveredBy returns how many whole periods a credit of so many cents pays for.
func (s Schedule) coveredBy(credit int64) int {
	return sort.Search(maxAhead, func(n int) bool { return s.cost(n+1) > credit })
}

func later(a, b civil.Date) civil.Date {
	if b.After(a) {
		return b
	}
	return a
}
