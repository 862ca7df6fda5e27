// Package rent is the arithmetic of a tenancy's money: its periods, the charges that
// have fallen due, and how far what was paid reaches. It has no clock and no storage.
package rent

import (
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
	Next civil.Date `json:"next"` // the first day of the first period that has not been charged
	Day  int        `json:"day"`  // the day on which monthly periods begin, in months that have it
}

// IsZero reports whether there is no rent.
func (s Schedule) IsZero() bool { return s.Period == "" }

// Equal reports whether both would make the same charges.
func (s Schedule) Equal(other Schedule) bool {
	return s.Next == other.Next && s.Day == other.Day && s.Terms.Equal(other.Terms)
}

// With returns the schedule under other terms, from its next period on.
func (s Schedule) With(terms Terms) Schedule {
	if terms.Period != s.Period {
		return terms.From(s.Next)
	}
	s.Terms = terms
	return s
}

// Begun returns how many periods have begun by a day and have not been charged.
func (s Schedule) Begun(by civil.Date) int {
	if s.IsZero() || by.Before(s.Next) {
		return 0
	}
	return s.periodOf(by) + 1
}

// start returns the first day of the nth period. Period 0 begins on Next, and earlier ones are negative.
func (s Schedule) start(n int) civil.Date {
	if s.Period != Monthly {
		return s.Next.AddDays(n * periodDays[s.Period])
	}
	year, month, _ := s.Next.Parts()
	last := time.Date(year, month+time.Month(n)+1, 0, 0, 0, 0, 0, time.UTC)
	return civil.Of(last, time.UTC).AddDays(min(s.Day-last.Day(), 0))
}

func (s Schedule) end(n int) civil.Date { return s.start(n + 1).AddDays(-1) }

// periodOf returns the number of the period that holds a day.
func (s Schedule) periodOf(day civil.Date) (n int) {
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
	return int(min(max(credit, 0)/s.Rent.Cents(), maxAhead))
}

func later(a, b civil.Date) civil.Date {
	if b.After(a) {
		return b
	}
	return a
}
