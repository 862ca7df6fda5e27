package store

import (
	"database/sql/driver"

	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
)

var unitTable = tableOf("units", func(u *domain.Unit) row {
	state := u.Decision.Outcome.State()
	return row{
		{"id", &u.ID}, {"ulid", &u.ULID}, {"company_id", &u.CompanyID}, {"location_id", &u.LocationID}, {"created_at", &u.CreatedAt},
		{"last_accessed_at", &u.LastAccessedAt}, {"archived_at", &u.ArchivedAt}, {"name", &u.Name}, {"zone_id", &u.ZoneID},
		{"lock_id", &u.LockID}, {"has_entry_point", &u.HasEntryPoint}, {"source_type", optional(&u.Source.Type)},
		{"source_identifier", optional(&u.Source.Identifier)}, {"crm_unit_id", optional(&u.ExternalID)},
		{"pms_tenant_id", optional(&u.PMSTenantID)}, {"tenant_id", &u.TenantID}, {"tenancy_id", &u.TenancyID},
		{"lapsed_tenant_id", &u.LapsedTenantID},
		{"ledger_id", optional(&u.LedgerID)}, {"pms_status_raw", optional(&u.Status)}, {"occupied", &u.Occupied}, {"move_in_date", &u.MoveIn},
		{"balance_due", &u.Balance}, {"paid_through_date", &u.PaidThrough}, {"pms_lockout", &u.Lockout}, {"pms_lock_exempt", &u.LockExempt},
		{"pms_auction", &u.Auction}, {"pms_unrentable", &u.Unrentable}, {"override_kind", optional(&u.Override.Kind)},
		{"override_under", nullableJSON(&u.Override.Under)}, {"override_by_desk", &u.Override.ByDesk},
		{"override_until", &u.Override.Until}, {"evaluated_at", &u.EvaluatedAt}, {"next_change_at", &u.Decision.NextChangeAt},
		{"version", &u.Version}, {"updated_at", &u.UpdatedAt}, {"billing", asSparseJSON(&u.Billing)}, {"due_at", &u.Outlook.DueAt},
		{"changes_at", &u.Outlook.ChangesAt}, {"loses_on", &u.Outlook.LosesOn}, {"gains_on", &u.Outlook.GainsOn},
		{"doubt", asSparseJSON(&u.Doubt)}, {"size", optional(&u.Size)},
		{"access_state", optional(&state)}, {"access_reason", reasonColumn{u, &state}},
	}
})

var selectUnits = unitTable.selectAs("u")

// reasonColumn must be scanned after the unit's state and occupancy, since the three make its outcome.
type reasonColumn struct {
	unit  *domain.Unit
	state *access.State
}

func (c reasonColumn) Value() (driver.Value, error) {
	return optional(new(c.unit.Decision.Outcome.Reason())).Value()
}

func (c reasonColumn) Scan(src any) error {
	reason, err := scanAs[string](src)
	if err == nil {
		c.unit.Decision.Outcome, err = access.OutcomeOf(*c.state, access.Reason(reason), c.unit.Occupied)
	}
	return err
}

// unitKeys are worked out from the name, and never read back.
func unitKeys(name string) row {
	return row{{"name_key", text.Key(name)}, {"sort_key", text.SortKey(name)}, {"search_text", text.Fold(name)}}
}

// InsertUnit adds a unit and sets its ids.
func (w FactWriter) InsertUnit(u *domain.Unit) error {
	u.ULID = NewULID(w.Now)
	if err := unitTable.insert(w.Tx, u, unitKeys(u.Name)...); err != nil {
		return err
	}
	return w.indexUnit(u, nil)
}

// UpdateUnit saves a unit whose row holds before.
func (w FactWriter) UpdateUnit(before, u *domain.Unit) error {
	if before.UnitLinks != u.UnitLinks {
		if err := w.indexUnit(u, unitTerms(before)); err != nil {
			return err
		}
	}
	changed, err := unitTable.row(u).changedFrom(unitTable.row(before))
	if err != nil {
		return err
	}
	if before.Name != u.Name {
		changed = append(changed, unitKeys(u.Name)...)
	}
	return update(w.Tx, "units", u.ID, changed)
}
