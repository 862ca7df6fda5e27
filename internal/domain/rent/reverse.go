package rent

import (
	"slices"

	"hasp/internal/base/money"
)

// Reverse adds a numbered reversal. If that takes back money, the paid-through date goes back by what the
// money bought. It reports whether the account must be opened afresh, because its latest opening counted on it.
func (a *Account) Reverse(reversal Entry) (reopen bool) {
	a.unbill(reversal)
	opening := a.Entries[max(latestOpening(a.Entries), 0)]
	if !reversal.Amount.IsPositive() || !a.Schedule.IsZero() && reversal.Reverses > opening.Number {
		a.Record(reversal)
		return false
	}
	with := a.unbroken()
	a.Balance, a.Entries = a.Balance.Add(reversal.Amount), append(a.Entries, reversal)
	if without := a.unbroken(); !with.Schedule.IsZero() && !a.PaidThrough.IsZero() {
		if had, has := with.reach(0), without.reach(0); has.Before(had) {
			// The date may have been put later by hand, so it goes back by periods and not to a day.
			s := with.Schedule
			ahead := max(s.periodOf(a.PaidThrough)-s.periodOf(had), 0)
			if back := later(has, s.end(s.periodOf(has)+ahead)); back.Before(a.PaidThrough) {
				a.PaidThrough = back
			}
		}
	}
	return !a.Schedule.IsZero()
}

// unbroken returns the account as if its rent had never been stopped, and each corrected balance had been a charge or a credit.
func (a *Account) unbroken() (whole Account) {
	var balance money.Amount
	gone := takenBack(a.Entries)
	for _, e := range a.Entries {
		change := e.Amount
		switch {
		case gone[e.Number]:
			balance = balance.Add(change)
			continue
		case e.Kind == Opening && whole.Schedule.IsZero():
			change, whole = e.Amount.Sub(balance), Account{Schedule: e.Schedule}
		case e.Kind == Opening:
			change = e.Amount.Sub(balance)
			e = Entry{Number: e.Number, Kind: Charge, Amount: change}
		case e.Kind == Due && whole.Schedule.Prorated():
			whole.Schedule = whole.Schedule.skip(1)
		case e.Kind == Due && e.Amount.IsPositive():
			whole.Schedule.Rent, whole.Schedule.Next, whole.Schedule.Then = e.Amount, e.Through.AddDays(1), nil
		}
		// Money that came before the first rent is part of its opening balance.
		if e.Kind == Reversal && len(whole.Entries) > 0 && e.Reverses < whole.Entries[0].Number {
			e = Entry{Number: e.Number, Kind: Charge, Amount: change}
		}
		balance, whole.Entries = balance.Add(change), append(whole.Entries, e)
	}
	return whole
}

// latestOpening returns the index of the last opening, or -1.
func latestOpening(entries []Entry) int {
	for i, e := range slices.Backward(entries) {
		if e.Kind == Opening {
			return i
		}
	}
	return -1
}
