package domain

import (
	"hasp/internal/base/fault"
	"hasp/internal/base/money"
	"hasp/internal/domain/fact"
	"hasp/internal/domain/rent"
)

// UnitChange is one unit before and after a change. An import makes many thousands, so they share what
// they point to. No pointer is nil: a new unit and a missing tenant are blank records.
type UnitChange struct {
	Before                    *Unit
	After                     Unit
	TenantBefore, TenantAfter *Tenant

	Changed  bool // it gets a history entry
	Named    bool // the change spoke of it; otherwise it only follows from something else
	Created  bool
	Adopted  bool // a source took it over
	Turnover bool // a tenancy ended or began

	// What the rule made of the tenant who was named, whatever a manager then answered.
	Unsure  bool // they may or may not be the sitting tenant
	Renamed bool // they are, under another name

	FormerDebt money.Amount // what a tenant whom staff move in has left owing here before

	Entered []LedgerEntry // its new ledger entries
	Ledger  []rent.Entry  // from the latest opening on; whole only if the change was about money
}

// Result is what became of one change.
type Result struct {
	Unit    *UnitChange // nil if no unit was found or made
	Refusal *fault.Error
	Dropped fact.Kinds // what it mentioned, but a newer update had already settled
}

// LosesAccess reports whether someone who could open the unit no longer can.
func (u *UnitChange) LosesAccess() bool {
	return u.Before.OpensForTenant() && (u.Turnover || !u.After.OpensForTenant())
}

// GainsAccess reports whether someone who could not open the unit now can.
func (u *UnitChange) GainsAccess() bool {
	return u.After.OpensForTenant() && (u.Turnover || !u.Before.OpensForTenant())
}

// Archives reports whether the change archives the unit.
func (u *UnitChange) Archives() bool { return u.After.Archived() && !u.Before.Archived() }

// LosesHardware reports whether the unit is left with neither a lock nor a gate.
func (u *UnitChange) LosesHardware() bool {
	had, has := u.Before.LockID != 0 || u.Before.HasEntryPoint, u.After.LockID != 0 || u.After.HasEntryPoint
	return had && !has
}

// Account returns the unit's money as the change leaves it.
func (u *UnitChange) Account() rent.Account {
	return rent.Account{Standing: u.After.Standing(), Schedule: u.After.Billing.Rent, Late: u.After.Billing.Late, Entries: u.Ledger}
}

// PeriodsCharged returns for how many periods the change charges the unit rent.
func (u *UnitChange) PeriodsCharged() (n int) {
	for _, e := range u.Entered {
		if e.Kind == rent.Due {
			n++
		}
	}
	return n
}
