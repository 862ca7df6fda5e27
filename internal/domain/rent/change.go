package rent

import "hasp/internal/base/civil"

// DefaultPaidThrough returns the date from which rent starts when none is given: the day before move-in.
func DefaultPaidThrough(moveIn, today civil.Date) civil.Date {
	if moveIn.IsZero() {
		moveIn = today
	}
	return moveIn.AddDays(-1)
}

// Beginning says how a rent starts.
type Beginning struct {
	Inclusive  bool // the balance already holds the periods that have begun
	OnTheFirst bool // monthly periods begin on the 1st, after a prorated one if need be
}

// Start gives an account a rent, from its balance and paid-through date.
func (a *Account) Start(terms Terms, how Beginning, moveIn, today civil.Date) {
	undated := a.PaidThrough.IsZero()
	if undated {
		a.PaidThrough = DefaultPaidThrough(moveIn, today)
	}
	if _, _, day := today.Parts(); undated && how.Inclusive && moveIn.IsZero() && terms.Period == Monthly {
		a.PaidThrough = today.AddDays(-day) // nothing says which day is theirs
	}
	a.Schedule = terms.From(a.firstUnpaid(today))
	if terms.Period == Monthly {
		a.Schedule.Day = rentDay(a.Schedule.Next, moveIn, how.OnTheFirst)
	}

	switch {
	case undated && how.Inclusive:
		// With no date given, the balance says how far the tenant has paid.
		s := a.Schedule.skip(a.Schedule.Begun(today))
		unpaid := s.coveredBy(-a.Balance.Cents())
		if owed, rent := a.Balance.Cents(), terms.Rent.Cents(); owed > 0 {
			unpaid = -int(min((owed+rent-1)/rent, maxAhead))
		}
		a.Schedule, a.PaidThrough = s, later(a.PaidThrough, s.end(unpaid-1))
	case how.Inclusive || a.PaidThrough.After(today):
		a.Restate(today)
	}
}

// rentDay returns the day of the month on which periods begin. A short month does not cost a tenant their later day.
func rentDay(first, moveIn civil.Date, onTheFirst bool) int {
	_, _, day := first.Parts()
	_, _, following := first.AddDays(1).Parts()
	_, _, theirs := moveIn.Parts()
	switch {
	case onTheFirst:
		return 1
	case following == 1:
		return max(day, theirs)
	}
	return day
}

// ChangeTerms changes the rent from the first period that begins on a day or later, and
// is neither charged nor paid for: those keep their price. The zero Terms stop it.
func (a *Account) ChangeTerms(terms Terms, from civil.Date) {
	if terms.Period == "" {
		a.Schedule, a.Late = Schedule{}, Lateness{}
		return
	}
	a.Schedule = a.Schedule.With(terms, later(from, a.Schedule.start(a.Schedule.coveredBy(-a.Balance.Cents()))))
}

// MoveStart makes a rent that has not begun begin on another day. What was paid ahead goes with it.
func (a *Account) MoveStart(first civil.Date) {
	moved := a.Schedule.From(first)
	if a.Schedule.Prorated() {
		moved.Day = 1
	}
	a.Schedule = a.Schedule.relaid(moved)
	a.PaidThrough = a.Schedule.end(a.Schedule.coveredBy(-a.Balance.Cents()) - 1)
}

// Record adds a numbered entry, and works out the balance and date that follow.
func (a *Account) Record(e Entry) {
	a.Balance, a.Entries = a.Balance.Add(e.Amount), append(a.Entries, e)
	a.capFees()
	a.Settle()
}
