package billing

import (
	"cmp"
	"context"
	"slices"

	"hasp/internal/apply"
	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/domain/rent"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// Bounce names a payment on a deposit slip that is to be reversed, on every unit that it covered.
type Bounce struct {
	Location, Deposit string // ULIDs
	Payment           int    // from 1
	Note              string
}

// PreviewBounce returns what reversing the payment would do.
func (s *Service) PreviewBounce(ctx context.Context, actor permission.Actor, b Bounce) (*domain.Impact, error) {
	return permission.Reading(ctx, s.db, actor, permission.Manage, func(tx *store.Tx) (*domain.Impact, error) {
		return apply.ImpactOf(b.plan(tx, actor, func(*domain.Tenancy, apply.Entry, string) error { return nil }))
	})
}

// Bounce reverses the payment, wherever its tenant is by now. Doing so again does nothing.
func (s *Service) Bounce(ctx context.Context, actor permission.Actor, b Bounce) (*domain.Impact, error) {
	return permission.Writing(ctx, s.db, actor, permission.Manage, func(tx *store.Tx) (*domain.Impact, error) {
		plan, err := b.plan(tx, actor, func(t *domain.Tenancy, e apply.Entry, note string) error {
			return apply.Settle(tx, t, actor.Author, e, note)
		})
		if err != nil {
			return nil, err
		}
		return plan.Impact, plan.Commit(tx)
	})
}

// plan hands the parts that lie in former tenancies' ledgers to settle.
func (b Bounce) plan(tx *store.Tx, actor permission.Actor, settle func(*domain.Tenancy, apply.Entry, string) error) (*apply.Plan, error) {
	at, err := tx.LocationForUpdate(actor.Scope, b.Location)
	if err != nil {
		return nil, err
	}
	deposit, err := tx.Deposit(at.ID, b.Deposit)
	if err != nil {
		return nil, err
	}
	if b.Payment < 1 || b.Payment > len(deposit.Payments) {
		return nil, fault.Missing("payment")
	}
	var problems fault.Fields
	payment, note := deposit.Payments[b.Payment-1], problems.Line("note", b.Note)
	if err := problems.Err(); err != nil {
		return nil, err
	}
	batch := apply.Batch{Location: at.ID, Author: actor.Author, AlwaysLog: !payment.Reversed, Summary: "Reversed a payment from " + payment.Payer + ": " + at.Currency().Format(payment.Amount)}
	for _, part := range payment.Parts {
		if done, err := tx.PartReversed(part); err != nil {
			return nil, err
		} else if done {
			continue
		}
		entry := apply.Entry{Kind: rent.Reversal, Amount: part.Amount, Reverses: part.Entry}
		unit, former, err := keeperOf(tx, part.Ledger)
		if err == nil && former != nil {
			err = settle(former, entry, note)
		} else {
			batch.Changes = append(batch.Changes, apply.Change{Unit: unit, Billing: &apply.Billing{Entry: entry}, Note: note})
		}
		if err != nil {
			return nil, err
		}
	}
	plan, err := apply.Preview(tx, batch)
	if err != nil {
		return nil, err
	}
	return plan, plan.Refusal()
}

// keeperOf returns the unit, or else the former tenancy, that has a ledger now.
func keeperOf(tx *store.Tx, key domain.LedgerKey) (domain.UnitID, *domain.Tenancy, error) {
	last, err := tx.TenancyKeeping(key)
	if err != nil {
		return 0, nil, err
	}
	unit, err := tx.UnitByID(last.UnitID)
	if err != nil || unit.LedgerKey() == key {
		return unit.ID, nil, err
	}
	units, err := tx.UnitsOfTenant(last.TenantID)
	if at := slices.IndexFunc(units, func(u domain.Unit) bool { return u.LedgerKey() == key }); at >= 0 {
		return units[at].ID, nil, nil
	} else if err != nil {
		return 0, nil, err
	}
	former, err := tx.FormerTenancies(last.TenantID)
	for _, t := range append(former, last) {
		if t.Ended() && t.AsUnit().LedgerKey() == key {
			return 0, &t, err
		}
	}
	return 0, nil, cmp.Or[error](err, fault.New(fault.Conflict, "The ledger that holds this payment has passed to someone else. Reverse it there."))
}
