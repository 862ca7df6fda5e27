// Package access decides who may open a unit. It is pure: facts, policy,
// overrides and the time go in; an outcome, its trace and its next change come out.
package access

import (
	"hasp/internal/base/civil"
	"hasp/internal/base/money"
)

// Facts are what a unit's source says about it.
type Facts struct {
	Occupied    bool         `json:"occupied,omitzero"`
	MoveIn      civil.Date   `json:"move_in_date,omitzero"`
	Balance     money.Amount `json:"balance_due,omitzero"`
	PaidThrough civil.Date   `json:"paid_through_date,omitzero"`
	Lockout     bool         `json:"pms_lockout,omitzero"`
	LockExempt  bool         `json:"pms_lock_exempt,omitzero"`
	Auction     bool         `json:"pms_auction,omitzero"`
	Unrentable  bool         `json:"pms_unrentable,omitzero"`
}

// Equal reports whether every fact is the same.
func (f Facts) Equal(g Facts) bool {
	return f.Occupied == g.Occupied && f.MoveIn == g.MoveIn && f.Balance.Equal(g.Balance) &&
		f.PaidThrough == g.PaidThrough && f.Lockout == g.Lockout && f.LockExempt == g.LockExempt &&
		f.Auction == g.Auction && f.Unrentable == g.Unrentable
}

// Unit is all that the checklist reads about one unit.
type Unit struct {
	Facts
	HasUnitLock   bool     `json:"has_unit_lock,omitzero"`
	HasEntryPoint bool     `json:"has_entry_point,omitzero"`
	TenantMatched bool     `json:"tenant_matched,omitzero"`
	Override      Override `json:"override,omitzero"`

	// After a transfer, the old unit Follows the Account that the new one now has.
	Account int64 `json:"account,omitzero"`
	Follows int64 `json:"follows,omitzero"`
}

// Opens reports whether an outcome lets this unit's tenant in. With no linked tenant it never does.
func (u Unit) Opens(o Outcome) bool { return o.Permitted() && u.Occupied && u.TenantMatched }
