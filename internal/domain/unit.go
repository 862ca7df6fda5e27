package domain

import (
	"cmp"
	"time"

	"hasp/internal/base/civil"
	"hasp/internal/base/money"
	"hasp/internal/domain/access"
	"hasp/internal/domain/forecast"
	"hasp/internal/domain/rent"
)

// UnitID identifies a unit.
type UnitID = ID[Unit]

// Unit is one storage unit: its facts, and the decision that was stored with them.
type Unit struct {
	ID         ID[Unit]
	ULID       string
	CompanyID  CompanyID
	LocationID LocationID
	UnitState
	Decision       access.Decision
	Outlook        Outlook
	Doubt          Doubt
	EvaluatedAt    time.Time
	Version        int64 // the number of its latest history entry
	LastAccessedAt time.Time
	ArchivedAt     time.Time
	CreatedAt      time.Time
	UpdatedAt      time.Time
}

// UnitState is all that can be changed about a unit, other than by deciding.
type UnitState struct {
	UnitLinks
	access.Facts
	Override access.Override `json:"override,omitzero"`
	Billing  Billing         `json:"billing,omitzero"`
}

// UnitLinks ties a unit to its hardware, its source and its tenant.
type UnitLinks struct {
	Name           string    `json:"name"`
	Size           string    `json:"size,omitzero"`
	ZoneID         ZoneID    `json:"zone_id,omitzero"`
	LockID         LockID    `json:"lock_id,omitzero"`
	HasEntryPoint  bool      `json:"has_entry_point,omitzero"`
	Source         Source    `json:"source"`
	ExternalID     string    `json:"crm_unit_id,omitzero"`
	PMSTenantID    string    `json:"pms_tenant_id,omitzero"`
	LedgerID       string    `json:"ledger_id,omitzero"`
	Status         string    `json:"pms_status_raw,omitzero"`
	TenantID       TenantID  `json:"tenant_id,omitzero"`
	TenancyID      TenancyID `json:"tenancy_id,omitzero"`       // set while it is occupied
	LapsedTenantID TenantID  `json:"lapsed_tenant_id,omitzero"` // whose tenancy it still is, while the link is lost
}

// Holder returns whose tenancy it is, linked or not.
func (l *UnitLinks) Holder() TenantID { return cmp.Or(l.TenantID, l.LapsedTenantID) }

// Equal reports whether nothing differs.
func (s *UnitState) Equal(other *UnitState) bool {
	return s.UnitLinks == other.UnitLinks && s.Facts.Equal(other.Facts) && s.Billing.Equal(other.Billing) &&
		s.Override.Equal(other.Override)
}

// EngineInput returns what the checklist reads about the unit.
func (s *UnitState) EngineInput() access.Unit {
	return access.Unit{
		Facts: s.Facts, Override: s.Override,
		HasUnitLock: s.LockID != 0, HasEntryPoint: s.HasEntryPoint, TenantMatched: s.TenantID != 0,
		Account: s.Billing.Ledger.Account(), Follows: s.Billing.Follows,
	}
}

// Archived reports whether the unit has been put away. It then has no state and gives no keys.
func (u *Unit) Archived() bool { return !u.ArchivedAt.IsZero() }

// OpensForTenant reports whether the stored decision lets somebody in.
func (u *Unit) OpensForTenant() bool {
	return u.EngineInput().Opens(u.Decision.Outcome)
}

// Outlook is what lies ahead of a unit if nobody does anything. Unlike a decision's
// next change, it counts rent that is scheduled and transfers that will end.
type Outlook struct {
	DueAt     time.Time // when rent or a late fee is next charged, or the tenancy ends
	ChangesAt time.Time // when the outcome first changes
	LosesOn   civil.Date
	GainsOn   civil.Date
}

// Equal reports whether nothing differs.
func (o Outlook) Equal(other Outlook) bool {
	return o.LosesOn == other.LosesOn && o.GainsOn == other.GainsOn && o.DueAt.Equal(other.DueAt) && o.ChangesAt.Equal(other.ChangesAt)
}

// Standing returns the unit's balance and paid-through date.
func (s *UnitState) Standing() rent.Standing {
	return rent.Standing{Balance: s.Balance, PaidThrough: s.PaidThrough}
}

// ForecastInput returns what a forecast reads about the unit.
func (s *UnitState) ForecastInput(fee rent.LateFee) forecast.Unit {
	return forecast.Unit{Unit: s.EngineInput(), Rent: s.Billing.Rent, Fee: fee, Late: s.Billing.Late, LastDay: s.Billing.LastDay}
}

// Billing is what Hasp itself keeps about a standalone tenancy. It ends with the tenancy.
type Billing struct {
	Rent    rent.Schedule `json:"rent,omitzero"`
	LastDay civil.Date    `json:"last_day,omitzero"` // set by a transfer, which ends the tenancy after it
	Follows int64         `json:"follows,omitzero"`  // the account that the transfer took to the new unit
	Late    rent.Lateness `json:"late,omitzero"`
	Ledger  rent.Ledger   `json:"ledger,omitzero"`
}

// IsZero reports whether there is no rent, ledger or last day.
func (b Billing) IsZero() bool {
	return b.Rent.IsZero() && b.LastDay.IsZero() && b.Ledger == rent.Ledger{}
}

// Equal reports whether nothing differs.
func (b Billing) Equal(other Billing) bool {
	return b.LastDay == other.LastDay && b.Ledger == other.Ledger && b.Follows == other.Follows && b.Rent.Equal(other.Rent) && b.Late.Equal(other.Late)
}

// LedgerEntry is one line of a tenancy's ledger, with who made it and when.
type LedgerEntry struct {
	rent.Entry
	rent.Receipt
	Balance  money.Amount // afterwards
	Note     string
	Token    string // of the form that sent it
	At       time.Time
	Author   Author
	Reversed bool // by a later entry
}
