package pms

import (
	"hasp/internal/base/outbound"
	"hasp/internal/base/text"
	"hasp/internal/domain/fact"
)

// Snapshot is what one read of a PMS found. It survives encoding/json unchanged.
type Snapshot struct {
	Units []Unit `json:"units"`
	// Warnings are sentences about what could not be read, and so was not mentioned.
	Warnings []string `json:"warnings,omitempty"`
	// Cursor, when not empty, replaces the one that the caller keeps for Session.Poll.
	Cursor string `json:"cursor,omitempty"`
}

// Unit is what a PMS says of one unit.
type Unit struct {
	ID    string      `json:"id"`
	Name  string      `json:"name"`
	Facts fact.Update `json:"facts"`
	// TenantID names the tenant of an occupied unit. It says nothing unless Facts.Occupied is mentioned.
	TenantID string `json:"tenant_id,omitempty"`
	// Tenant is nil on an occupied unit when the PMS's own roster leaves its tenant out.
	Tenant *fact.Details `json:"tenant,omitempty"`
}

// Known is what the caller last stored about a unit, by the PMS's ids.
type Known struct {
	UnitID    string
	TenantID  string
	LockedOut bool // the pms_lockout flag
	Unmatched bool // occupied, but linked to no tenant's record
}

// tidy makes a unit fit to store, and makes every connector say "vacant" in the same way.
func (u *Unit) tidy(reads fact.Kinds) error {
	ledger, status := u.Facts.LedgerID.Or(""), u.Facts.Status.Or("")
	for _, value := range []string{u.ID, u.Name, u.TenantID, ledger, status} {
		if _, err := text.Line(value, text.MaxLength); err != nil {
			return outbound.Errorf(outbound.Unreadable, "The PMS sent a unit with an id, name or status that cannot be stored: %s.", err)
		}
	}
	switch {
	case u.ID == "":
		return outbound.Errorf(outbound.Unreadable, "The PMS sent a unit with no id.")
	case u.Name == "":
		return outbound.Errorf(outbound.Unreadable, "The PMS sent no name for unit %s.", u.ID)
	}
	occupied, mentioned := u.Facts.Occupied.Get()
	if !occupied || u.TenantID == "" {
		u.TenantID, u.Tenant = "", nil
	}
	if f := &u.Facts; mentioned && !occupied {
		clearIf(reads.Has(fact.Ledger), &f.LedgerID)
		clearIf(reads.Has(fact.MoveIn), &f.MoveIn)
		clearIf(reads.Has(fact.Balance), &f.Balance)
		clearIf(reads.Has(fact.PaidThrough), &f.PaidThrough)
		clearIf(reads.Has(fact.Lockout), &f.Lockout)
		clearIf(reads.Has(fact.LockExempt), &f.LockExempt)
		// A unit can be up for auction after its tenant has gone.
		clearIf(reads.Has(fact.Auction) && !f.Auction.Mentioned(), &f.Auction)
	}
	return nil
}

func clearIf[T any](condition bool, value *fact.Value[T]) {
	if condition {
		*value = fact.Clear[T]()
	}
}
