package rent

import (
	"slices"

	"hasp/internal/base/civil"
)

// EarlyCharge is the rent of a period that has not begun, which only a wrong clock charges.
type EarlyCharge struct {
	Entry
	Reversed bool
}

// ChargedEarly returns the rent charged since the latest opening for periods that begin after today, oldest first.
func (a *Account) ChargedEarly(today civil.Date) (early []EarlyCharge) {
	entries := a.Entries[latestOpening(a.Entries)+1:]
	reversed := reversedIn(entries)
	for _, e := range entries {
		if e.Kind == Due && e.From.After(today) {
			early = append(early, EarlyCharge{e, reversed[e.Number]})
		}
	}
	return early
}

// FeesChargedEarly returns the late fees that stand although their day is after today.
func (a *Account) FeesChargedEarly(today civil.Date) (early []Entry) {
	reversed := reversedIn(a.Entries)
	for _, e := range a.Entries {
		if e.Kind == Fee && e.From.After(today) && !reversed[e.Number] {
			early = append(early, e)
		}
	}
	return early
}

func reversedIn(entries []Entry) map[int]bool {
	reversed := map[int]bool{}
	for _, e := range entries {
		reversed[e.Reverses] = e.Kind == Reversal
	}
	return reversed
}

// Rewind puts the schedule back to before it made those charges, with the terms that each was made under.
func (a *Account) Rewind(early []EarlyCharge) {
	for _, e := range slices.Backward(early) {
		a.Late.forget(func(p Billed) bool { return p.From == e.From })
		following, s := a.Schedule, a.Schedule.skip(-1)
		if part := (Schedule{Terms: s.Terms, Next: e.From, Day: s.Day}); part.Prorated() && part.cost(1) == e.Amount.Cents() {
			a.Schedule.Next = e.From
			continue
		}
		if s.Next != e.From {
			s = Terms{Period: periodLasting(e.Through.DaysSince(e.From)+1, following.Period)}.From(e.From)
		}
		if s.Period != Monthly {
			s.Day = s.From(e.From).Day
		}
		if s.Rent = e.Amount; !s.Rent.IsPositive() { // the balance was at its limit
			s.Rent = following.Rent
		}
		if !s.Terms.Equal(following.Terms) {
			s.Then = &following
		}
		a.Schedule = s
	}
}

// periodLasting returns a period of so many days, other than the one that is ruled out.
func periodLasting(days int, not Period) Period {
	for period, length := range periodDays {
		if length == days && period != not {
			return period
		}
	}
	return Monthly
}

// takenBack returns the numbers of the early charges that were reversed to be charged again, and of their reversals.
func takenBack(entries []Entry) map[int]bool {
	gone := map[int]bool{}
	var next civil.Date // the earliest period that a later opening has yet to charge
	reversals := map[int]Entry{}
	for _, e := range slices.Backward(entries) {
		switch {
		case e.Kind == Opening && !e.Schedule.IsZero() && (next.IsZero() || e.Schedule.Next.Before(next)):
			next = e.Schedule.Next
		case e.Kind == Reversal && !next.IsZero():
			e.From = next
			reversals[e.Reverses] = e
		case e.Kind == Due:
			if r, reversed := reversals[e.Number]; reversed && !e.From.Before(r.From) {
				gone[e.Number], gone[r.Number] = true, true
			}
		}
	}
	return gone
}
