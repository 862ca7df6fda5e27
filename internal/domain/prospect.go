package domain

import (
	"slices"
	"time"

	"hasp/internal/base/money"
	"hasp/internal/domain/forecast"
)

// Prospect is an Answer with what money can do about it.
type Prospect struct {
	Answer
	Payments []Payment     // the least that opens the unit now or, if it is open, that prevents its Loss
	NextLoss forecast.Turn // when the tenant is shut out again, after paying just that
}

// Prospect returns the answer for the unit, and how it would change if the tenant paid.
func (h Household) Prospect(account AccountOf, now time.Time) (p Prospect, err error) {
	if p.Answer, err = h.Answer(account, now); err != nil || len(p.Blockers) == 0 && !p.Loss.Coming() {
		return p, err
	}
	by := now
	if len(p.Blockers) == 0 {
		by = p.Loss.At
	}
	if p.Payments, err = h.PaymentsToOpen(account, by); err != nil || len(p.Payments) == 0 {
		return p, err
	}
	h.Units = slices.Clone(h.Units)
	for _, payment := range p.Payments {
		unit := &h.Units[slices.IndexFunc(h.Units, func(u Unit) bool { return u.ID == payment.Unit.ID })]
		standing, err := account(unit)
		if err != nil {
			return p, err
		}
		paid := standing.Paying(payment.Amount)
		unit.Balance, unit.PaidThrough = paid.Balance, paid.PaidThrough
	}
	p.NextLoss = h.Forecast(now).Loss
	return p, nil
}

// AmountFor returns the least that does for all of these, counting once a debt that stands in the way of several.
// It is zero if there is one that money cannot help.
func AmountFor(prospects ...Prospect) (total money.Amount) {
	most := map[UnitID]money.Amount{}
	for _, p := range prospects {
		if len(p.Payments) == 0 {
			return money.Amount{}
		}
		for _, payment := range p.Payments {
			if payment.Amount.Cents() > most[payment.Unit.ID].Cents() {
				most[payment.Unit.ID] = payment.Amount
			}
		}
	}
	for _, amount := range most {
		total = total.Add(amount)
	}
	return total
}
