package units

import (
	"time"

	"hasp/internal/apply"
	"hasp/internal/base/money"
	"hasp/internal/domain/access"
	"hasp/internal/domain/fact"
	"hasp/internal/domain/forecast"
	"hasp/internal/domain/rent"
	"hasp/internal/explain"
	"hasp/internal/store"
)

// mostCausesOpened bounds how many of the units behind a blanket denial are looked into.
const mostCausesOpened = 3

// Answer asks the engine for all that keeps the tenant out of the unit now, and what clears each thing.
func (h Household) Answer(tx *store.Tx) (a explain.Answer, err error) {
	if a.Unit = h.Unit(); a.Unit.Archived() {
		return a, nil
	}
	a.Blockers, err = h.blockers(tx, a.Unit, h.Location.Policy.At(tx.Now).Obstacles(h.Inputs(), h.Subject))
	if len(a.Blockers) == 0 && !a.Unit.Outlook.LosesOn.IsZero() {
		a.Loss = h.Forecast(tx.Now).Loss
	}
	return a, err
}

func (h Household) blockers(tx *store.Tx, unit *store.Unit, obstacles []access.Obstacle) (blockers []explain.Blocker, err error) {
	for _, o := range obstacles {
		b := explain.Blocker{Obstacle: o, Keeper: h.keeper(unit, o.Outcome)}
		switch o.Outcome {
		case access.Delinquent:
			b.Payment, err = leastPayment(tx, unit, o)
		case access.Blanket:
			b.Causes, err = h.causes(tx, o.At, o.Trace.LockedBy)
		default:
		}
		if err != nil {
			return nil, err
		}
		blockers = append(blockers, b)
	}
	return blockers, nil
}

func (h Household) causes(tx *store.Tx, at time.Time, lockedBy []int) (causes []explain.Cause, err error) {
	for n, i := range lockedBy {
		cause := explain.Cause{Unit: &h.Units[i]}
		if n < mostCausesOpened {
			if cause.Blockers, err = h.blockers(tx, cause.Unit, h.Location.Policy.At(at).HoldOnOthers(cause.Unit.EngineInput())); err != nil {
				return nil, err
			}
		}
		causes = append(causes, cause)
	}
	return causes, nil
}

// leastPayment asks about the unit alone, with the earlier obstacles gone, so that only the debt is in the way.
func leastPayment(tx *store.Tx, unit *store.Unit, debt access.Obstacle) (money.Amount, error) {
	account, err := tx.Account(unit)
	if err != nil {
		return money.Amount{}, err
	}
	alone := []forecast.Unit{{Unit: debt.Trace.Unit, Rent: unit.Billing.Rent}}
	if payments := forecast.PaymentsToOpen(debt.Trace.Policy, debt.At, alone, []rent.Account{account}, 0); len(payments) > 0 {
		return payments[0].Amount, nil
	}
	return unit.Balance, nil
}

var decidingFacts = map[access.Outcome]fact.Kind{
	access.PMSExempt: fact.LockExempt, access.Delinquent: fact.Balance, access.PMSLockout: fact.Lockout,
	access.FutureMoveIn: fact.MoveIn, access.Auction: fact.Auction, access.Unrentable: fact.Unrentable,
}

func (h Household) keeper(unit *store.Unit, o access.Outcome) store.SourceType {
	if kind, ok := decidingFacts[o]; ok && apply.KeptByHand(unit.Source.Type, h.Location.Sources).Has(kind) {
		return store.Standalone
	}
	return unit.Source.Type
}
