package domain

import (
	"time"

	"hasp/internal/base/money"
	"hasp/internal/domain/access"
	"hasp/internal/domain/forecast"
	"hasp/internal/domain/rent"
)

// Household is a unit among its tenant's other units, which is what the engine must be asked about.
type Household struct {
	Location Location
	Units    []Unit
	Subject  int // the unit in question, as an index into Units
}

// Unit returns the unit in question.
func (h Household) Unit() *Unit { return &h.Units[h.Subject] }

// Inputs returns a fresh copy of what the engine reads, which the caller may alter to ask "what if".
func (h Household) Inputs() []access.Unit {
	inputs := make([]access.Unit, len(h.Units))
	for i := range h.Units {
		inputs[i] = h.Units[i].EngineInput()
	}
	return inputs
}

// Trace explains the unit's decision at a time, if no fact has changed by then.
func (h Household) Trace(at time.Time) access.Trace {
	return h.Location.Policy.At(at).Trace(h.Inputs(), h.Subject)
}

// WithoutOverride returns what the unit's outcome would be if its override were removed.
func (h Household) WithoutOverride(at time.Time) access.Outcome {
	inputs := h.Inputs()
	inputs[h.Subject].Override = inputs[h.Subject].Override.At(at).Beneath()
	return h.Location.Policy.At(at).DecideOne(inputs, h.Subject).Outcome
}

func (h Household) forecastInputs() []forecast.Unit {
	inputs := make([]forecast.Unit, len(h.Units))
	for i := range h.Units {
		inputs[i] = h.Units[i].ForecastInput(h.Location.LateFee)
	}
	return inputs
}

// Forecast returns what lies ahead of the unit if nobody does anything, counting rent that is scheduled.
func (h Household) Forecast(now time.Time) forecast.Forecast {
	if h.Units[h.Subject].Archived() {
		return forecast.Forecast{}
	}
	return h.Forecasts(now)[h.Subject]
}

// Forecasts is Forecast for each of Units.
func (h Household) Forecasts(now time.Time) []forecast.Forecast {
	return forecast.Of(h.Location.Policy, now, h.forecastInputs())
}

// Payment is money to be paid on one of a tenant's units.
type Payment struct {
	Unit   *Unit
	Amount money.Amount // the least that will do
	Owed   money.Amount // the whole balance by then
}

// PaymentsToOpen returns the smallest payments after which the unit opens at a time: now to restore
// access, or the time of a forecast loss to keep it. They may be on the tenant's other units.
// It returns none if the unit opens anyway, or if money cannot open it.
func (h Household) PaymentsToOpen(account AccountOf, at time.Time) ([]Payment, error) {
	debts, err := h.DebtsAt(account, at)
	if err != nil {
		return nil, err
	}
	return h.PaymentsOf(debts), nil
}

// DebtsAt works out what all of the household would need to be paid, which serves for any Subject.
func (h Household) DebtsAt(account AccountOf, at time.Time) (_ *forecast.Debts, err error) {
	accounts := make([]rent.Account, len(h.Units))
	for i := range h.Units {
		if accounts[i], err = account(&h.Units[i]); err != nil {
			return nil, err
		}
	}
	return forecast.DebtsAt(h.Location.Policy, at, h.forecastInputs(), accounts), nil
}

// PaymentsOf returns those of the household's debts that shut the unit in question.
func (h Household) PaymentsOf(debts *forecast.Debts) (payments []Payment) {
	for _, p := range debts.ToOpen(h.Subject) {
		payments = append(payments, Payment{&h.Units[p.Unit], p.Amount, p.Owed})
	}
	return payments
}

// AccountOf returns a unit's money. Ledgers are long, so only those that are needed are asked for.
type AccountOf func(*Unit) (rent.Account, error)
