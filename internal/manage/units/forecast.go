package units

import (
	"time"

	"hasp/internal/base/money"
	"hasp/internal/domain/forecast"
	"hasp/internal/domain/rent"
	"hasp/internal/store"
)

func (h Household) forecastInputs() []forecast.Unit {
	inputs := make([]forecast.Unit, len(h.Units))
	for i := range h.Units {
		inputs[i] = h.Units[i].ForecastInput()
	}
	return inputs
}

// Forecast returns what lies ahead of the unit if nobody does anything, counting rent that is scheduled.
func (h Household) Forecast(now time.Time) forecast.Forecast {
	if h.Units[h.Subject].Archived() {
		return forecast.Forecast{}
	}
	return forecast.Of(h.Location.Policy, now, h.forecastInputs())[h.Subject]
}

// Payment is money to be paid on one of a tenant's units.
type Payment struct {
	Unit   store.Unit
	Amount money.Amount // the least that will do
	Owed   money.Amount // the whole balance by then
}

// PaymentsToOpen returns the smallest payments after which the unit opens at a time: now to restore
// access, or the time of a forecast loss to keep it. They may be on the tenant's other units.
// It returns none if the unit opens anyway, or if money cannot open it.
func (h Household) PaymentsToOpen(tx *store.Tx, at time.Time) (payments []Payment, err error) {
	accounts := make([]rent.Account, len(h.Units))
	for i := range h.Units {
		if accounts[i], err = tx.Account(&h.Units[i]); err != nil {
			return nil, err
		}
	}
	for _, p := range forecast.PaymentsToOpen(h.Location.Policy, at, h.forecastInputs(), accounts, h.Subject) {
		payments = append(payments, Payment{h.Units[p.Unit], p.Amount, p.Owed})
	}
	return payments, nil
}
