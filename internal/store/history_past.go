package store

import (
	"time"

	"hasp/internal/domain"
)

// HistoryAsOf returns a unit's latest entry at a time. It is not found if the unit did not exist yet.
func (tx *Tx) HistoryAsOf(unit domain.UnitID, at time.Time) (domain.HistoryEntry, error) {
	return one(tx, "history entry", historyTable.fields, selectHistory+` WHERE h.unit_id = $1 AND h.at <= $2 ORDER BY h.version DESC LIMIT 1`, unit, at)
}

// UnitsEverHeld returns the units that these tenant records had been linked to by a time.
func (tx *Tx) UnitsEverHeld(records []domain.TenantID, by time.Time) ([]domain.UnitID, error) {
	c := new(conditions).add("at <= ?", by)
	oneOf(c, "tenant_id", records)
	return list(tx, itself[domain.UnitID], `SELECT DISTINCT unit_id FROM unit_history`+c.where(), c.args...)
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
