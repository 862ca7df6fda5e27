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

// ChangeTerms changes the rent from the first period that begins on a day or later, and
// is neither charged nor paid for: those keep their price. The zero Terms stop it.
func (a *Account) ChangeTerms(terms Terms, from civil.Date) {
	if terms.Period == "" {
		a.Schedule = Schedule{}
		return
	}
	a.Schedule = a.Schedule.With(terms, later(from, a.Schedule.start(a.Schedule.coveredBy(-a.Balance.Cents()))))
}

// MoveStart makes a rent that has not begun begin on another day. What was paid ahead goes with it.
func (a *Account) MoveStart(first civil.Date) {
	a.Schedule = a.Schedule.movedTo(first)
	a.PaidThrough = a.Schedule.end(a.Schedule.coveredBy(-a.Balance.Cents()) - 1)
}

// Record adds a numbered entry, and works out the balance and date that follow.
func (a *Account) Record(e Entry) {
	a.Balance, a.Entries = a.Balance.Add(e.Amount), append(a.Entries, e)
	a.Settle()
}
