package billing

import (
	"cmp"
	"slices"

	"hasp/internal/apply"
	"hasp/internal/base/civil"
	"hasp/internal/base/fault"
	"hasp/internal/base/money"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
	"hasp/internal/domain/rent"
	"hasp/internal/explain"
	"hasp/internal/manage/unit"
	"hasp/internal/store"
)

// MaxBackPeriods is the most periods that starting a rent charges at once. More is likelier a wrong date than a debt.
const MaxBackPeriods = 60

// Opening is what a rent starts from. The zero Opening is nothing owed, through the day before move-in.
type Opening struct {
	rent.Standing
	Inclusive bool // the balance already holds the rent of the periods that have begun
}

// Start gives a tenancy a rent.
func Start(terms rent.Terms, opening Opening) unit.Action {
	return unit.NewAction("Started the rent of %s", func(tx *store.Tx, u *domain.Unit, at domain.Location) (apply.Change, error) {
		if err := takesMoney(u); err != nil {
			return apply.Change{}, err
		}
		if current := u.Billing.Rent; !current.IsZero() {
			return apply.Change{}, fault.New(fault.Conflict, "%s already has a rent. Change that instead.", u.Name)
		}
		change := apply.Change{Update: fact.Update{Balance: fact.Set(opening.Balance), PaidThrough: fact.Set(opening.PaidThrough)}}
		return change, start(&change, terms, opening.Inclusive, u.MoveIn, civil.Of(tx.Now, at.Policy.Zone))
	}).WithDetail(func(format explain.Formatter, _ domain.Snapshot) string { return " at " + format.Rent(terms) })
}

// FirstRent is the rent that a move-in starts, and the payment taken with it if that is not zero.
type FirstRent struct {
	Terms rent.Terms
	rent.Beginning
	Paid   money.Amount
	Method rent.Method
}

// WithRent adds a rent to a move-in. Its balance and date are the opening, and the periods that have begun since are charged.
func WithRent(moveIn unit.Action, r FirstRent) unit.Action {
	return moveIn.With(func(tx *store.Tx, change *apply.Change, at domain.Location) error {
		var problems fault.Fields
		today := civil.Of(tx.Now, at.Policy.Zone)
		receipt := checkReceipt(&problems, rent.Receipt{Method: r.Method}, today)
		if r.Paid.IsNegative() {
			problems.Add("paid", "A payment must be more than zero.")
		}
		if r.OnTheFirst && r.Terms.Period != rent.Monthly {
			problems.Add("bill_on_first", "Only a monthly rent can be billed on the 1st.")
		}
		err := start(change, r.Terms, r.Inclusive, change.MoveIn.Or(civil.Date{}), today)
		if change.Billing.OnTheFirst = r.OnTheFirst; r.Paid.IsPositive() {
			change.Billing.Entry = apply.Entry{Kind: rent.Payment, Amount: r.Paid.Neg(), Receipt: receipt}
		}
		return cmp.Or(problems.Err(), err)
	})
}

func start(change *apply.Change, terms rent.Terms, inclusive bool, moveIn, today civil.Date) error {
	change.Billing = &apply.Billing{Terms: fact.Set(terms), Inclusive: inclusive}
	if err := check(terms); err != nil || inclusive {
		return err
	}
	through := change.PaidThrough.Or(civil.Date{})
	if through.IsZero() {
		through = rent.DefaultPaidThrough(moveIn, today)
	}
	if n := terms.From(through.AddDays(1)).Begun(today); n > MaxBackPeriods {
		return fault.Field("paid_through_date", "That would charge %d periods at once. Give the day that the tenant has really paid through.", n)
	}
	return nil
}

// Stop ends the charges. The balance and date stay as they are.
func Stop() unit.Action {
	return unit.NewAction("Stopped the rent of %s", func(_ *store.Tx, u *domain.Unit, _ domain.Location) (apply.Change, error) {
		return apply.Change{Billing: &apply.Billing{Terms: fact.Clear[rent.Terms]()}}, takesMoney(u)
	})
}

func check(terms rent.Terms) error {
	var problems fault.Fields
	if !terms.Rent.IsPositive() {
		problems.Add("rent", "Enter the rent for one period, as an amount above zero.")
	}
	if !slices.Contains(rent.Periods, terms.Period) {
		problems.Add("period", "Choose monthly, four-weekly or weekly.")
	}
	return problems.Err()
}

// takesMoney refuses a unit with no tenancy that money can be recorded on, and says where it goes instead.
func takesMoney(unit *domain.Unit) error {
	switch {
	case unit.Archived():
		return fault.New(fault.Conflict, "Unit %s is archived. Restore it first.", unit.Name)
	case !unit.Occupied:
		return fault.New(fault.Conflict, "Nobody rents %s now. A former tenant's ledger is on their own page.", unit.Name)
	case !unit.Billing.LastDay.IsZero():
		return fault.New(fault.Conflict, "The tenant of %s has been transferred, and their balance with them. Use their new unit.", unit.Name)
	}
	return nil
}
