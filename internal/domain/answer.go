package domain

import (
	"time"

	"hasp/internal/base/civil"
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

	Padlocked  bool // the office's padlock is recorded on the door
	ClosedZone Zone // its zone, if that is outside its hours
}

// AtTheDoor adds what would stop the tenant that is no part of a decision. Now is on the facility's clock.
func (a *Answer) AtTheDoor(padlocked bool, zones []Zone, now time.Time) {
	a.Padlocked = padlocked
	for _, zone := range zones {
		if zone.ID == a.Unit.ZoneID && !zone.OpenAt(now) {
			a.ClosedZone = zone
		}
	}
}

// Blocker is one of the engine's obstacles, with all that it takes to word it.
type Blocker struct {
	access.Obstacle
	Owner   SourceType   // of the fact behind it
	Payment money.Amount // the least that gets past a debt
	Buys    civil.Date   // the last day on which that opens the unit, if it leaves a debt that will lock it again
	Oldest  money.Amount // the part of the debt that is as old as the paid-through date, where a ledger says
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
	moment, inputs := h.Location.Policy.At(now), h.Inputs()
	if start := a.Unit.MoveIn; start.After(moment.Today()) {
		// Money counts only from the lease's first day, so it is asked about with the rent that is due by then.
		for i := range inputs {
			inputs[i] = forecast.Unit{Unit: inputs[i], Rent: h.Units[i].Billing.Rent}.On(start).Unit
		}
	}
	a.Blockers, err = h.blockers(account, a.Unit, moment.Obstacles(inputs, h.Subject))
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
			err = b.price(account, unit, h.Location.LateFee)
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

// price asks about the unit alone, with the earlier obstacles gone, so that only the debt is in the way.
func (b *Blocker) price(accountOf AccountOf, unit *Unit, fee rent.LateFee) error {
	account, err := accountOf(unit)
	if err != nil {
		return err
	}
	policy, alone := b.Trace.Policy, forecast.Unit{Unit: b.Trace.Unit, Rent: unit.Billing.Rent, Fee: fee, Late: unit.Billing.Late}
	alone.Balance, alone.PaidThrough = unit.Balance, unit.PaidThrough
	b.Payment = b.Trace.Unit.Balance
	if payments := forecast.PaymentsToOpen(policy, b.At, []forecast.Unit{alone}, []rent.Account{account}, 0); len(payments) > 0 {
		b.Payment = payments[0].Amount
	}
	if b.Trace.Unit.Balance.GreaterThan(b.Payment) {
		paid := account.Paying(b.Payment)
		alone.Balance, alone.PaidThrough = paid.Balance, paid.PaidThrough
		b.Buys = forecast.Of(policy, b.At, []forecast.Unit{alone})[0].Loss.Day(policy.Zone).AddDays(-1)
	}
	b.Oldest, _ = account.Remainder()
	return nil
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
