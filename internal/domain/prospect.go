package domain

import (
	"slices"
	"time"

	"hasp/internal/base/civil"
	"hasp/internal/base/money"
)

// Prospect is an Answer with what money can do about it.
type Prospect struct {
	Answer
	Payments []Payment // the least that opens the unit now or, if it is open, that prevents its Loss
}

// Prospect returns the answer for the unit, with the payments that would change it.
func (h Household) Prospect(account AccountOf, now time.Time) (p Prospect, err error) {
	if p.Answer, err = h.Answer(account, now); err != nil || len(p.Blockers) == 0 && !p.Loss.Coming() {
		return p, err
	}
	by := now
	if len(p.Blockers) == 0 {
		by = p.Loss.At
	}
	p.Payments, err = h.PaymentsToOpen(account, by)
	return p, err
}

// OpenThrough returns the last day that the payments buy, or no date if they leave no debt that will shut the unit again.
func (p Prospect) OpenThrough() (last civil.Date) {
	blockers := slices.Clone(p.Blockers)
	for _, b := range p.Blockers {
		for _, cause := range b.Causes {
			blockers = append(blockers, cause.Blockers...)
		}
	}
	for _, b := range blockers {
		if !b.Buys.IsZero() && (last.IsZero() || b.Buys.Before(last)) {
			last = b.Buys
		}
	}
	return last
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
