package unit

import (
	"hasp/internal/apply"
	"hasp/internal/base/civil"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
	"hasp/internal/store"
)

// UndoMoveOut reopens the last tenancy of an empty unit as it was, with its ledger, overrides
// and last day. Rent that has fallen due since is charged.
func UndoMoveOut() Action {
	return NewAction("Undid the move-out from %s", func(tx *store.Tx, unit *domain.Unit, at domain.Location) (apply.Change, error) {
		last, err := tx.UndoableTenancy(unit)
		if err != nil {
			return apply.Change{}, err
		}
		was := last.Closing
		// A last day that has passed would end it again at once.
		passed := !was.Billing.LastDay.IsZero() && civil.Of(tx.Now, at.Policy.Zone).After(was.Billing.LastDay)
		change := apply.Change{Note: "The move-out was undone.", Reopen: &last, Billing: &apply.Billing{Resume: fact.Set(was.Billing), Stay: passed}, Update: fact.Update{
			Occupied: fact.Set(true), MoveIn: fact.Set(was.MoveIn), Balance: fact.Set(was.Balance), PaidThrough: fact.Set(was.PaidThrough),
			Lockout: fact.Set(was.Lockout), LockExempt: fact.Set(was.LockExempt), Auction: fact.Set(was.Auction), Status: fact.Set(was.Status),
		}}
		if last.TenantID != 0 {
			change.Tenant = fact.Set(apply.Tenant{ID: last.TenantID})
		}
		return change, nil
	})
}
