package fact

import (
	"hasp/internal/base/civil"
	"hasp/internal/base/money"
)

// Update is what one source says about one unit, apart from who the tenant is.
type Update struct {
	Occupied    Value[bool]         `json:"occupied,omitzero"`
	LedgerID    Value[string]       `json:"ledger_id,omitzero"`
	MoveIn      Value[civil.Date]   `json:"move_in_date,omitzero"`
	Balance     Value[money.Amount] `json:"balance_due,omitzero"`
	PaidThrough Value[civil.Date]   `json:"paid_through_date,omitzero"`
	Lockout     Value[bool]         `json:"pms_lockout,omitzero"`
	LockExempt  Value[bool]         `json:"pms_lock_exempt,omitzero"`
	Auction     Value[bool]         `json:"pms_auction,omitzero"`
	Unrentable  Value[bool]         `json:"pms_unrentable,omitzero"`
	Status      Value[string]       `json:"pms_status_raw,omitzero"`
}

// Mentions returns the facts that the update speaks of.
func (u *Update) Mentions() Kinds {
	var set Kinds
	for kind, mentioned := range [KindCount]bool{
		Occupancy: u.Occupied.mentioned, Ledger: u.LedgerID.mentioned, MoveIn: u.MoveIn.mentioned,
		Balance: u.Balance.mentioned, PaidThrough: u.PaidThrough.mentioned, Lockout: u.Lockout.mentioned,
		LockExempt: u.LockExempt.mentioned, Auction: u.Auction.mentioned, Unrentable: u.Unrentable.mentioned,
		Status: u.Status.mentioned,
	} {
		if mentioned {
			set |= 1 << kind
		}
	}
	return set
}

// Details is what one source says about a tenant. Phone is E.164 and Email is in lower case.
type Details struct {
	FirstName Value[string] `json:"first_name,omitzero"`
	LastName  Value[string] `json:"last_name,omitzero"`
	Phone     Value[string] `json:"phone,omitzero"`
	Email     Value[string] `json:"email,omitzero"`
}
