package unit

import (
	"hasp/internal/apply"
	"hasp/internal/base/civil"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
	"hasp/internal/store"
)

// UndoMoveOut puts the last tenancy of an empty unit back as it was, with its ledger and override.
// Rent that has fallen due since is charged.
func UndoMoveOut() Action {
	return NewAction("Undid the move-out from %s", func(tx *store.Tx, unit *domain.Unit, _ domain.Location) (apply.Change, error) {
		moveOut, err := tx.LastMoveOut(unit)
		if err != nil {
			return apply.Change{}, err
		}
		was := moveOut.Before
		was.Billing.LastDay = civil.Date{}
		change := apply.Change{Note: "The move-out was undone.", Billing: &apply.Billing{Resume: fact.Set(was.Billing)}, Update: fact.Update{
			Occupied: fact.Set(true), MoveIn: fact.Set(was.MoveIn), Balance: fact.Set(was.Balance), PaidThrough: fact.Set(was.PaidThrough),
			Lockout: fact.Set(was.Lockout), LockExempt: fact.Set(was.LockExempt), Auction: fact.Set(was.Auction), Status: fact.Set(was.Status),
		}}
		if was.Override.InForce(tx.Now) {
			change.Override = fact.Set(was.Override)
		}
		if was.TenantID == 0 {
			return change, nil
		}
		tenant, err := tx.TenantByID(was.TenantID)
		if err == nil {
			tenant, err = tx.TenantKept(tenant)
		}
		change.Tenant = fact.Set(apply.Tenant{ID: tenant.ID})
		return change, err
	})
}
