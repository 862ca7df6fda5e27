package forecast

import (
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
	moment := policy.At(at)
	inputs := make([]access.Unit, len(units))
	for i := range units {
		inputs[i] = units[i].On(moment.Today()).Unit
	}
	outcome := func(i int) access.Outcome { return moment.DecideOne(inputs, i).Outcome }
	pay := func(i int, cents int) {
		unit, paid := units[i], accounts[i].Paying(money.FromCents(int64(cents)))
		unit.Balance, unit.PaidThrough = paid.Balance, paid.PaidThrough
		unit.Late.Fees = max(min(unit.Late.Fees, paid.Balance.Cents()), 0)
		inputs[i] = unit.On(moment.Today()).Unit
	}

	var payments []Payment
	for n := 0; n < len(units) && !outcome(subject).Permitted(); n++ {
		i := (subject + n) % len(units) // its own debt first, since the others may not matter
		if outcome(i) != access.Delinquent {
			continue
		}
		// More money never shuts a unit, so the engine can be asked by halves.
		owed := inputs[i].Balance
		least := sort.Search(int(owed.Cents()), func(cents int) bool {
			pay(i, cents)
			return outcome(i) != access.Delinquent
		})
		pay(i, least)
		payments = append(payments, Payment{i, money.FromCents(int64(least)), owed})
	}
	if !outcome(subject).Permitted() {
		return nil
	}
	return payments
}
