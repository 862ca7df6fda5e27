package rent

import (
	"hasp/internal/base/civil"
	"hasp/internal/base/money"
)

// Account is a tenancy's money at one moment.
type Account struct {
	Standing
	Schedule Schedule
	Late     Lateness
	// Entries run from the latest opening at least. Reverse needs them all.
	Entries []Entry
}

// ChargeNext charges the next period, and returns its entry.
func (a *Account) ChargeNext() Entry {
	s := &a.Schedule
	if !a.Balance.IsPositive() {
		a.PaidThrough = later(a.PaidThrough, s.end(s.coveredBy(-a.Balance.Cents())-1))
	}
	// A balance past the limit could be stored, but not read again.
	amount := money.FromCents(min(s.cost(1), money.MaxCents-a.Balance.Cents()))
	entry := Entry{Kind: Due, Amount: amount, From: s.Next, Through: s.end(0)}
	a.Balance, *s = a.Balance.Add(amount), s.skip(1)
	return entry
}

// Realign makes periods begin on the day after the paid-through date, unless one already does.
func (a *Account) Realign(today civil.Date) {
	s, first := a.Schedule, a.firstUnpaid(today)
	if !s.IsZero() && !a.PaidThrough.IsZero() && s.start(s.periodOf(first)) != first {
		a.Schedule = s.movedTo(first)
	}
}

// Restate takes the standing as the whole truth about today, so that neither a period
// that has begun nor one that is paid for is charged again.
func (a *Account) Restate(today civil.Date) {
	s := &a.Schedule
	if s.IsZero() {
		return
	}
	next := s.periodOf(later(today, a.firstUnpaid(today).AddDays(-1))) + 1
	// Beside a date in the future, a credit is what pays for those periods, and they will use it up.
	next = max(s.periodOf(today)+1, next-s.coveredBy(-a.Balance.Cents()))
	if !a.PaidThrough.IsZero() {
		*s = s.skip(next)
	}
}

// farthest keeps periods on the calendar when a date such as 9999-12-31 stands for "for good".
const farthest = 100 * 365

func (a *Account) firstUnpaid(today civil.Date) civil.Date {
	if a.PaidThrough.DaysSince(today) > farthest {
		return today.AddDays(farthest)
	}
	return a.PaidThrough.AddDays(1)
}

// Opening returns the entry from which the account is reckoned from now on.
func (a *Account) Opening() Entry {
	return Entry{Kind: Opening, Amount: a.Balance, Through: a.PaidThrough, Schedule: a.Schedule}
}

// Settle works out the paid-through date from the entries. With no rent the date stays as it is.
func (a *Account) Settle() { a.PaidThrough = a.reach(0) }

// Paying returns the standing that a payment would leave.
func (a *Account) Paying(amount money.Amount) Standing {
	if amount.IsZero() {
		return a.Standing
	}
	return Standing{a.Balance.Sub(amount), a.reach(amount.Cents())}
}

// reach returns the end of the last period that is fully covered, oldest first, if so much more were paid.
func (a *Account) reach(extra int64) civil.Date {
	if a.Schedule.IsZero() {
		return a.PaidThrough
	}
	r := tally(a.Entries)
	through, left := r.opened, r.paid+extra
	if left == 0 && r.openedOwing {
		return through // the date that was given stands until some money comes in
	}
	for _, d := range r.debts {
		if left < d.cents {
			return through
		}
		through, left = later(through, d.through), left-d.cents
	}
	return later(through, a.Schedule.end(a.Schedule.coveredBy(left)-1))
}

// ToReach returns the smallest payment after which the account is paid through a day or later.
// With no rent no payment moves the date, and it reports false.
func (a *Account) ToReach(day civil.Date) (money.Amount, bool) {
	if !a.PaidThrough.Before(day) {
		return money.Amount{}, true
	}
	if a.Schedule.IsZero() {
		return money.Amount{}, false
	}
	r := tally(a.Entries)
	short := -r.paid
	for _, d := range r.debts {
		if short += d.cents; !d.through.Before(day) {
			return money.FromCents(max(short, 1)), true
		}
	}
	return money.FromCents(max(short+a.Schedule.cost(a.Schedule.Begun(day)), 1)), true
}

// A remainder is small when it is at most this share of the rent.
const smallShare = 4

// Remainder returns what still holds the paid-through date back, and whether it is
// so little that the tenant will think that they have paid.
func (a *Account) Remainder() (amount money.Amount, small bool) {
	amount, _ = a.ToReach(a.PaidThrough.AddDays(1))
	return amount, amount.IsPositive() && amount.Cents()*smallShare <= a.Schedule.Rent.Cents()
}
