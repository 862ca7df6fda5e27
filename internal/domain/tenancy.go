package domain

import (
	"time"

	"hasp/internal/base/money"
)

// TenancyID identifies a tenancy.
type TenancyID = ID[Tenancy]

// EndReason says how a tenancy ended.
type EndReason string

// The ways in which a tenancy ends.
const (
	MovedOut    EndReason = "moved_out"
	Replaced    EndReason = "replaced" // somebody else took the unit
	Transferred EndReason = "transferred"
)

// Tenancy is one tenant's stay in one unit. While it lasts, its facts and rent are on the unit.
type Tenancy struct {
	ID           ID[Tenancy]
	ULID         string
	CompanyID    CompanyID
	LocationID   LocationID
	UnitID       UnitID
	TenantID     TenantID // zero while nobody is matched to it
	BeganAt      time.Time
	FirstVersion int64 // of the unit's history

	EndedAt     time.Time
	LastVersion int64
	EndReason   EndReason
	Closing     *UnitState // the unit as the tenancy left it, with whatever was paid since
}

// Ended reports whether the stay is over.
func (t *Tenancy) Ended() bool { return !t.EndedAt.IsZero() }

// KeepsLedger reports whether the stay is over and its money is Hasp's own to settle.
func (t *Tenancy) KeepsLedger() bool {
	return t.Ended() && t.Closing.Source.Type == Standalone && (t.Closing.Billing.Follows == 0 || t.Closing.Billing.Ledger.Entries > 0)
}

// LeftOwing returns what is still owed on a former tenancy's ledger, or is in credit there.
func (t *Tenancy) LeftOwing() money.Amount {
	if !t.KeepsLedger() {
		return money.Amount{}
	}
	return t.Closing.Balance
}

// End closes the tenancy, given its unit on each side of the change that ended it.
func (t *Tenancy) End(before, after *UnitState, at time.Time, version int64) {
	t.EndedAt, t.LastVersion, t.EndReason, t.Closing = at, version, MovedOut, new(*before)
	if !before.Billing.LastDay.IsZero() {
		t.EndReason = Transferred
	} else if after.Occupied {
		t.EndReason = Replaced
	}
}

// AsUnit returns a former tenancy as the unit that it left, which is where its ledger is found.
func (t *Tenancy) AsUnit() *Unit {
	u := &Unit{ID: t.UnitID, CompanyID: t.CompanyID, LocationID: t.LocationID, UnitState: *t.Closing}
	u.TenancyID = t.ID
	return u
}
