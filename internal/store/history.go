package store

import (
	"time"

	"hasp/internal/domain"
)

var historyTable = tableOf("unit_history", func(h *domain.HistoryEntry) row {
	return row{
		{"id", &h.ID}, {"unit_id", &h.UnitID}, {"version", &h.Version}, {"location_id", &h.LocationID}, {"activity_id", &h.ActivityID},
		{"at", &h.At}, {"note", &h.Note}, {"unit_before", asJSON(&h.Before)}, {"unit_after", asJSON(&h.After)}, {"author_id", &h.Author.UserID},
		{"author_name", &h.Author.Name}, {"via", &h.Author.Via},
	}
})

var selectHistory = historyTable.selectAs("h")

// AppendHistory records a change, and an event if it changed a state or reason.
func (w FactWriter) AppendHistory(company domain.CompanyID, h *domain.HistoryEntry) error {
	var former domain.TenantID
	if h.Before.TenantID != h.After.TenantID {
		former = h.Before.TenantID
	}
	if err := historyTable.insert(w.Tx, h, field{"tenant_id", h.After.TenantID}, field{"former_tenant_id", former}); err != nil {
		return err
	}
	before, after := h.Before.Outcome, h.After.Outcome
	if before.State() == after.State() && before.Reason() == after.Reason() {
		return nil
	}
	return w.insert("events", row{
		{"history_id", h.ID}, {"company_id", company}, {"location_id", h.LocationID}, {"at", h.At},
		{"outcome_before", before.String()}, {"outcome_after", after.String()},
	})
}

// History returns up to limit of a unit's entries, newest first, starting from a version.
func (tx *Tx) History(unit domain.UnitID, fromVersion int64, limit int) ([]domain.HistoryEntry, error) {
	c := new(conditions).add("h.unit_id = ?", unit).add("h.version <= ?", fromVersion)
	query := selectHistory + c.where() + ` ORDER BY h.version DESC` + c.limit(domain.Page{Size: limit})
	return list(tx, historyTable.fields, query, c.args...)
}

// HistoryAsOf returns a unit's latest entry at a time. It is not found if the unit did not exist yet.
func (tx *Tx) HistoryAsOf(unit domain.UnitID, at time.Time) (domain.HistoryEntry, error) {
	return one(tx, "history entry", historyTable.fields, selectHistory+` WHERE h.unit_id = $1 AND h.at <= $2 ORDER BY h.version DESC LIMIT 1`, unit, at)
}

// UnitsEverHeld returns the units that these tenant records had been linked to by a time.
func (tx *Tx) UnitsEverHeld(records []domain.TenantID, by time.Time) ([]domain.UnitID, error) {
	c := new(conditions).add("at <= ?", by)
	oneOf(c, "tenant_id", records)
	return list(tx, single[domain.UnitID], `SELECT DISTINCT unit_id FROM unit_history`+c.where(), c.args...)
}

// HistoryOwner is whose history is wanted: a unit's or, with no unit, that of a tenant's records.
type HistoryOwner struct {
	Unit    domain.UnitID
	Records []domain.TenantID
}

// HistoryBetween returns up to limit entries from one instant up to another, oldest first.
func (tx *Tx) HistoryBetween(owner HistoryOwner, from, until time.Time, limit int) ([]domain.HistoryEntry, error) {
	c := new(conditions).add("h.at >= ? AND h.at < ?", from, until)
	order := ` ORDER BY h.id`
	if owner.Unit != 0 {
		c.add("h.unit_id = ?", owner.Unit)
		order = ` ORDER BY h.version`
	} else {
		heldBy(c, owner.Records)
	}
	query := selectHistory + c.where() + order + c.limit(domain.Page{Size: limit})
	return list(tx, historyTable.fields, query, c.args...)
}

// TenantKept returns a tenant or, for a duplicate, the record that it ended up in.
func (tx *Tx) TenantKept(t domain.Tenant) (_ domain.Tenant, err error) {
	for t.MergedInto != 0 && err == nil {
		t, err = tx.TenantByID(t.MergedInto)
	}
	return t, err
}

// TenantRecords returns a tenant's id, and those of the duplicates that were merged into it.
func (tx *Tx) TenantRecords(id domain.TenantID) ([]domain.TenantID, error) {
	return list(tx, single[domain.TenantID], `WITH RECURSIVE records (id) AS (
			SELECT id FROM tenants WHERE id = $1
			UNION SELECT t.id FROM tenants t JOIN records r ON t.merged_into = r.id)
		SELECT id FROM records`, id)
}

// UnmatchedUnitsOf returns the units that are a tenant's but not linked to them: the link was lost, or only their id is on the unit.
func (tx *Tx) UnmatchedUnitsOf(t domain.Tenant) ([]domain.Unit, error) {
	return list(tx, unitTable.fields, selectUnits+` WHERE u.location_id = $1 AND u.occupied AND u.tenant_id IS NULL AND u.archived_at IS NULL
		AND (u.lapsed_tenant_id = $2 OR u.source_type = CAST($3 AS TEXT) AND u.pms_tenant_id = $4) ORDER BY u.sort_key, u.id`,
		t.LocationID, t.ID, string(t.Source), optional(&t.ExternalID))
}

// TenantHistory returns up to limit of the changes to units while these records held them, newest first.
// It starts below an entry's id or, given zero, at the newest.
func (tx *Tx) TenantHistory(records []domain.TenantID, before domain.ID[domain.HistoryEntry], limit int) ([]domain.HistoryEntry, error) {
	c := new(conditions)
	heldBy(c, records)
	ifSet(c, "h.id < ?", before)
	query := selectHistory + c.where() + ` ORDER BY h.id DESC` + c.limit(domain.Page{Size: limit})
	return list(tx, historyTable.fields, query, c.args...)
}

// heldBy keeps the history entries of these records' tenancies, with those that ended one.
func heldBy(c *conditions, records []domain.TenantID) {
	oneOf(c, "tenant_id", records)
	oneOf(c, "former_tenant_id", records)
	rest := len(c.clauses) - 2
	c.clauses = append(c.clauses[:rest], `h.id IN (SELECT id FROM unit_history WHERE `+c.clauses[rest]+
		` UNION ALL SELECT id FROM unit_history WHERE `+c.clauses[rest+1]+`)`)
}
