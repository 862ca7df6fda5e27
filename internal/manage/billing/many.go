package billing

import (
	"cmp"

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

// Repricing is a change of rent: by an amount or a percentage or, with neither, to other terms.
type Repricing struct {
	To      rent.Terms // with no period, each unit keeps its own
	Amount  money.Amount
	Percent rent.Percent
	From    civil.Date // no period that begins earlier changes

	SkipUnpriced bool // leaves out a unit with no rent, in place of refusing it
}

// Reprice changes a rent. Periods that are charged or paid for keep their price.
func Reprice(r Repricing) unit.Action {
	return unit.NewAction("Changed the rent of %s", func(_ *store.Tx, u *domain.Unit, _ domain.Location) (apply.Change, error) {
		schedule := u.Billing.Rent
		if schedule.IsZero() && r.SkipUnpriced {
			return apply.Change{}, nil
		} else if schedule.IsZero() {
			return apply.Change{}, cmp.Or[error](takesMoney(u), fault.New(fault.Conflict, "%s has no rent to change. Start one instead.", u.Name))
		}
		terms := schedule.At(r.From)
		terms.Period = cmp.Or(r.To.Period, terms.Period)
		if r.Amount.IsZero() && r.Percent == 0 {
			terms.Rent = r.To.Rent
		} else if terms.Rent = terms.Rent.Add(r.Amount).Add(r.Percent.Of(terms.Rent)); !terms.Rent.IsPositive() || terms.Rent.Cents() > money.MaxCents {
			return apply.Change{}, fault.Field("by", "That would make the rent of %s %s.", u.Name, terms.Rent)
		}
		return apply.Change{Billing: &apply.Billing{Terms: fact.Set(terms), From: r.From}}, check(terms)
	}).WithDetail(func(format explain.Formatter, u domain.Snapshot) string {
		return " to " + format.Rent(u.Billing.Rent.Latest())
	}).OnAnyNumber()
}

// StartEach starts the rents that are given, by unit ULID, from balances that already hold the periods that have begun.
func StartEach(terms map[string]rent.Terms) unit.Action {
	return unit.NewAction("Started the rent of %s", func(_ *store.Tx, u *domain.Unit, _ domain.Location) (apply.Change, error) {
		if !u.Billing.Rent.IsZero() {
			return apply.Change{}, nil
		}
		return apply.Change{Billing: &apply.Billing{Terms: fact.Set(terms[u.ULID]), Inclusive: true}}, cmp.Or(check(terms[u.ULID]), takesMoney(u))
	}).OnAnyNumber()
}
