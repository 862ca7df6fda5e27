package rent

import "hasp/internal/base/civil"

// DefaultPaidThrough returns the date from which rent starts when none is given: the day before move-in.
func DefaultPaidThrough(moveIn, today civil.Date) civil.Date {
	if moveIn.IsZero() {
		moveIn = today
	}
	return moveIn.AddDays(-1)
}

// Start gives an account a rent, from its balance and paid-through date. Inclusive
// says that the balance already holds the periods that have begun.
func (a *Account) Start(terms Terms, inclusive bool, moveIn, today civil.Date) {
	if a.PaidThrough.IsZero() {
		a.PaidThrough = DefaultPaidThrough(moveIn, today)
	}
	a.Schedule = terms.From(today)
	a.Realign(today)
	if inclusive || a.PaidThrough.After(today) {
		a.Restate(today)
	} else {
		a.Schedule = a.Schedule.From(a.PaidThrough.AddDays(1))
	}
}

// ChangeTerms changes the rent from its next period on. The zero Terms stop it.
func (a *Account) ChangeTerms(terms Terms) {
	if terms.Period == "" {
		a.Schedule = Schedule{}
		return
	}
	if a.Schedule = a.Schedule.With(terms); a.Balance.IsNegative() {
		a.Settle() // what was paid ahead now reaches more or less far
	}
}

// Record adds a numbered entry, and works out the balance and date that follow.
func (a *Account) Record(e Entry) {
	a.Balance, a.Entries = a.Balance.Add(e.Amount), append(a.Entries, e)
	a.Settle()
}
