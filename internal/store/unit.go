package store

import (
	"slices"
	"time"

	"hasp/internal/base/text"
	"hasp/internal/domain/access"
)

// UnitID identifies a unit.
type UnitID = ID[Unit]

// SourceType says who owns a unit's facts.
type SourceType string

// The three kinds of owner.
const (
	Standalone SourceType = "standalone" // staff
	Push       SourceType = "push"       // a partner, through the API
	Pull       SourceType = "pull"       // a PMS that Hasp reads
)

// Source is the owner of a unit's facts.
type Source struct {
	Type       SourceType `json:"type"`
	Identifier string     `json:"identifier,omitzero"`
}

// Unit is one storage unit: its facts, and the decision that was stored with them.
type Unit struct {
	ID         ID[Unit]
	ULID       string
	CompanyID  CompanyID
	LocationID LocationID
	UnitState
	Decision       access.Decision
	Outlook        Outlook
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
	Name           string   `json:"name"`
	ZoneID         ZoneID   `json:"zone_id,omitzero"`
	LockID         LockID   `json:"lock_id,omitzero"`
	HasEntryPoint  bool     `json:"has_entry_point,omitzero"`
	Source         Source   `json:"source"`
	ExternalID     string   `json:"crm_unit_id,omitzero"`
	PMSTenantID    string   `json:"pms_tenant_id,omitzero"`
	LedgerID       string   `json:"ledger_id,omitzero"`
	Status         string   `json:"pms_status_raw,omitzero"`
	TenantID       TenantID `json:"tenant_id,omitzero"`
	LapsedTenantID TenantID `json:"lapsed_tenant_id,omitzero"` // whose tenancy it still is, while the link is lost
}

// Equal reports whether nothing differs.
func (s *UnitState) Equal(other *UnitState) bool {
	return s.UnitLinks == other.UnitLinks && s.Facts.Equal(other.Facts) && s.Billing.Equal(other.Billing) &&
		s.Override.Kind == other.Override.Kind && s.Override.Until.Equal(other.Override.Until)
}

// EngineInput returns what the checklist reads about the unit.
func (s *UnitState) EngineInput() access.Unit {
	return access.Unit{
		Facts: s.Facts, Override: s.Override,
		HasUnitLock: s.LockID != 0, HasEntryPoint: s.HasEntryPoint, TenantMatched: s.TenantID != 0,
	}
}

// Archived reports whether the unit has been put away. It then has no state and gives no keys.
func (u *Unit) Archived() bool { return !u.ArchivedAt.IsZero() }

// OpensForTenant reports whether the stored decision lets somebody in. With no linked tenant it never does.
func (u *Unit) OpensForTenant() bool {
	return u.Decision.Outcome.Permitted() && u.Occupied && u.TenantID != 0
}

var (
	unitStoredColumns = columnsOf(`ulid company_id location_id created_at last_accessed_at archived_at
		name zone_id lock_id has_entry_point source_type source_identifier crm_unit_id pms_tenant_id tenant_id lapsed_tenant_id
		ledger_id pms_status_raw occupied move_in_date balance_due paid_through_date pms_lockout pms_lock_exempt pms_auction pms_unrentable
		override_kind override_until evaluated_at next_change_at version updated_at
		billing due_at changes_at loses_on gains_on access_state access_reason`)
	unitColumns = append(columns{"id"}, unitStoredColumns...)
	// The keys are worked out from the name, and never read back.
	unitWrittenColumns = slices.Concat(unitStoredColumns, columnsOf(`name_key sort_key search_text`))

	selectUnits = `SELECT ` + unitColumns.of("u") + ` FROM units u`
	insertUnit  = unitWrittenColumns.insertInto("units")
)

func (u *Unit) stored(state, reason any) []any {
	return []any{
		&u.ULID, &u.CompanyID, &u.LocationID, &u.CreatedAt, &u.LastAccessedAt, &u.ArchivedAt,
		&u.Name, &u.ZoneID, &u.LockID, &u.HasEntryPoint, optional(&u.Source.Type), optional(&u.Source.Identifier), optional(&u.ExternalID),
		optional(&u.PMSTenantID), &u.TenantID, &u.LapsedTenantID,
		optional(&u.LedgerID), optional(&u.Status), &u.Occupied, &u.MoveIn, &u.Balance, &u.PaidThrough, &u.Lockout, &u.LockExempt, &u.Auction, &u.Unrentable,
		optional(&u.Override.Kind), &u.Override.Until, &u.EvaluatedAt, &u.Decision.NextChangeAt, &u.Version, &u.UpdatedAt,
		asSparseJSON(&u.Billing), &u.Outlook.DueAt, &u.Outlook.ChangesAt, &u.Outlook.LosesOn, &u.Outlook.GainsOn, state, reason,
	}
}

func (u *Unit) written(withKeys bool) []any {
	state, reason := u.Decision.Outcome.State(), u.Decision.Outcome.Reason()
	values := u.stored(optional(&state), optional(&reason))
	if withKeys {
		values = append(values, text.Key(u.Name), text.SortKey(u.Name), text.Fold(u.Name))
	}
	return values
}

func unitFields(u *Unit) []any {
	var state access.State
	// The reason is scanned last, when the state and occupancy are already known.
	reason := scanFunc(func(reason string) (err error) {
		u.Decision.Outcome, err = access.OutcomeOf(state, access.Reason(reason), u.Occupied)
		return err
	})
	return append([]any{&u.ID}, u.stored(optional(&state), reason)...)
}

// InsertUnit adds a unit and sets its ids. It is for the apply line.
func (tx *Tx) InsertUnit(u *Unit) error {
	u.ULID = NewULID(tx.Now)
	if err := insert(tx, &u.ID, insertUnit, u.written(true)...); err != nil {
		return err
	}
	return tx.indexUnit(u, nil)
}

// UpdateUnit saves a unit whose row holds before. It is for the apply line.
func (tx *Tx) UpdateUnit(before, u *Unit) error {
	if before.UnitLinks != u.UnitLinks {
		if err := tx.indexUnit(u, before.terms()); err != nil {
			return err
		}
	}
	renamed := before.Name != u.Name
	return tx.updateChanged("units", int64(u.ID), unitWrittenColumns, before.written(renamed), u.written(renamed))
}
