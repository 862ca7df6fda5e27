package forecast

import (
	"slices"
	"sort"
	"time"

	"hasp/internal/base/money"
	"hasp/internal/domain/access"
	"hasp/internal/domain/rent"
)

// Payment is money to be paid on one of a tenant's units.
type Payment struct {
	Unit   int          // an index into the units that were asked about
	Amount money.Amount // the least that will do
	Owed   money.Amount // the whole balance by then
}

// PaymentsToOpen returns the smallest payments, made now, after which units[subject] opens at a time.
// accounts[i] is the money of units[i]. It returns none if the unit opens anyway, or if money cannot open it.
func PaymentsToOpen(policy access.Policy, at time.Time, units []Unit, accounts []rent.Account, subject int) []Payment {
	return DebtsAt(policy, at, units, accounts).ToOpen(subject)
}

// Debts are what each of one tenant's units would need to be paid now, so as not to be delinquent at a time.
type Debts struct {
	moment       *access.Moment
	unpaid, paid []access.Unit // as they will be by then
	payments     []Payment     // in the order of their units
}

// DebtsAt works them out once, for any number of questions about the household. accounts[i] is the money of units[i].
func DebtsAt(policy access.Policy, at time.Time, units []Unit, accounts []rent.Account) *Debts {
	d := &Debts{moment: policy.At(at), unpaid: make([]access.Unit, len(units)), paid: make([]access.Unit, len(units))}
	for i, unit := range units {
		d.unpaid[i] = unit.On(d.moment.Today()).Unit
		d.paid[i] = d.unpaid[i]
		// A unit's own money is judged before the tenant's other units, so they need not be asked about.
		settled := func() bool { return d.moment.OutcomeOf(d.paid[i:i+1], 0) != access.Delinquent }
		if settled() {
			continue
		}
		pay := func(cents int) bool {
			unit, paid := unit, accounts[i].Paying(money.FromCents(int64(cents)))
			unit.Balance, unit.PaidThrough = paid.Balance, paid.PaidThrough
			unit.Late.Fees = max(min(unit.Late.Fees, paid.Balance.Cents()), 0)
			d.paid[i] = unit.On(d.moment.Today()).Unit
			return settled()
		}
		// More money never shuts a unit, so the engine can be asked by halves.
		owed := d.unpaid[i].Balance
		least := sort.Search(int(owed.Cents()), pay)
		pay(least)
		d.payments = append(d.payments, Payment{i, money.FromCents(int64(least)), owed})
	}
	return d
}

// ToOpen returns the fewest of the payments that open a unit, or none if it opens anyway or money cannot open it.
func (d *Debts) ToOpen(subject int) []Payment {
	// Its own debt comes first, since the others may not matter.
	own := sort.Search(len(d.payments), func(i int) bool { return d.payments[i].Unit >= subject })
	payments := slices.Concat(d.payments[own:], d.payments[:own])
	inputs := make([]access.Unit, len(d.unpaid))
	needed := sort.Search(len(payments)+1, func(n int) bool {
		copy(inputs, d.unpaid)
		for _, p := range payments[:n] {
			inputs[p.Unit] = d.paid[p.Unit]
		}
		return d.moment.OutcomeOf(inputs, subject).Permitted()
	})
	if needed == 0 || needed > len(payments) {
		return nil
	}
	return payments[:needed]
}
