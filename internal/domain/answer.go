package domain

import (
	"time"

	"hasp/internal/base/money"
	"hasp/internal/domain/access"
	"hasp/internal/domain/fact"
	"hasp/internal/domain/forecast"
	"hasp/internal/domain/rent"
)

// Answer is all that stands between a tenant and one of their units.
type Answer struct {
	Unit     *Unit
	Blockers []Blocker     // none if they are let in
	Loss     forecast.Turn // when they will next be shut out, if nobody does anything
}

// Blocker is one of the engine's obstacles, with all that it takes to word it.
type Blocker struct {
	access.Obstacle
	Owner   SourceType   // of the fact behind it
	Payment money.Amount // the least that clears a debt
	Causes  []Cause      // of a blanket denial
}

// Cause is another unit that shuts this one, and why it does.
type Cause struct {
	Unit     *Unit
	Blockers []Blocker // left out for all but the first few causes
}

// maxCausesOpened bounds how many of the units behind a blanket denial are looked into.
const maxCausesOpened = 3

// Answer asks the engine for all that keeps the tenant out of the unit now, and what clears each thing.
func (h Household) Answer(account AccountOf, now time.Time) (a Answer, err error) {
	if a.Unit = h.Unit(); a.Unit.Archived() {
		return a, nil
	}
	a.Blockers, err = h.blockers(account, a.Unit, h.Location.Policy.At(now).Obstacles(h.Inputs(), h.Subject))
	if len(a.Blockers) == 0 && !a.Unit.Outlook.LosesOn.IsZero() {
		a.Loss = h.Forecast(now).Loss
	}
	return a, err
}

func (h Household) blockers(account AccountOf, unit *Unit, obstacles []access.Obstacle) (blockers []Blocker, err error) {
	for _, o := range obstacles {
		b := Blocker{Obstacle: o, Owner: h.Owner(unit, o.Outcome)}
		switch o.Outcome {
		case access.Delinquent:
			b.Payment, err = minPayment(account, unit, o)
		case access.Blanket:
			b.Causes, err = h.causes(account, o.At, o.Trace.LockedBy)
		default:
		}
		if err != nil {
			return nil, err
		}
		blockers = append(blockers, b)
	}
	return blockers, nil
}

func (h Household) causes(account AccountOf, at time.Time, lockedBy []int) (causes []Cause, err error) {
	for n, i := range lockedBy {
		cause := Cause{Unit: &h.Units[i]}
		if n < maxCausesOpened {
			if cause.Blockers, err = h.blockers(account, cause.Unit, h.Location.Policy.At(at).BlanketObstacles(cause.Unit.EngineInput())); err != nil {
				return nil, err
			}
		}
		causes = append(causes, cause)
	}
	return causes, nil
}

// minPayment asks about the unit alone, with the earlier obstacles gone, so that only the debt is in the way.
func minPayment(account AccountOf, unit *Unit, debt access.Obstacle) (money.Amount, error) {
	standing, err := account(unit)
	if err != nil {
		return money.Amount{}, err
	}
	alone := []forecast.Unit{{Unit: debt.Trace.Unit, Rent: unit.Billing.Rent}}
	if payments := forecast.PaymentsToOpen(debt.Trace.Policy, debt.At, alone, []rent.Account{standing}, 0); len(payments) > 0 {
		return payments[0].Amount, nil
	}
	return unit.Balance, nil
}

var decidingFacts = map[access.Outcome]fact.Kind{
	access.PMSExempt: fact.LockExempt, access.Delinquent: fact.Balance, access.PMSLockout: fact.Lockout,
	access.FutureMoveIn: fact.MoveIn, access.Auction: fact.Auction, access.Unrentable: fact.Unrentable,
}

// Owner returns who keeps the fact that decides an outcome. That is staff where the unit's PMS cannot give it.
func (h Household) Owner(unit *Unit, o access.Outcome) SourceType {
	if kind, ok := decidingFacts[o]; ok && h.Location.EditableFacts(unit.Source.Type).Has(kind) {
		return Standalone
	}
	return unit.Source.Type
}
