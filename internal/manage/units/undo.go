package units

import (
	"hasp/internal/apply"
	"hasp/internal/base/civil"
	"hasp/internal/base/fault"
	"hasp/internal/domain/fact"
	"hasp/internal/store"
)

// UndoMoveOut puts the last tenancy of an empty unit back as it was, with its ledger and override.
// Rent that has fallen due since is charged.
func UndoMoveOut() Action {
	return NewAction("Undid the move-out from %s", func(tx *store.Tx, unit *store.Unit, _ store.Location) (apply.Change, error) {
		moveOut, err := LastMoveOut(tx, unit)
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

// LastMoveOut returns the history entry of the move-out that can be undone, or a Conflict that says why there is none.
func LastMoveOut(tx *store.Tx, unit *store.Unit) (store.HistoryEntry, error) {
	if unit.Occupied {
		return store.HistoryEntry{}, fault.New(fault.Conflict, "%s is rented, so there is no move-out to undo.", unit.Name)
	}
	const step = 10
	for version := unit.Version; version > 0 && unit.Source.Type == store.Standalone && !unit.Archived(); version -= step {
		entries, err := tx.History(unit.ID, version, step)
		if err != nil {
			return store.HistoryEntry{}, err
		}
		for _, entry := range entries {
			if entry.Before.Occupied {
				return entry, nil
			}
		}
	}
	return store.HistoryEntry{}, fault.New(fault.Conflict, "%s has no move-out that can be undone here.", unit.Name)
}
