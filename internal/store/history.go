package store

import (
	"time"

	"hasp/internal/domain/access"
)

// Snapshot is a unit at one moment. It is stored as JSON, so its field names never change.
type Snapshot struct {
	UnitState
	Outcome    access.Outcome `json:"outcome"`
	Archived   bool           `json:"archived,omitzero"`
	Tenant     Person         `json:"tenant,omitzero"`
	ZoneName   string         `json:"zone_name,omitzero"`
	LockSerial string         `json:"lock_serial,omitzero"` // only where the lock changed
}

// HistoryEntry is one real change to one unit. It is never edited.
type HistoryEntry struct {
	ID         ID[HistoryEntry]
	UnitID     UnitID
	Version    int64 // 1 is the unit's creation, when Before is empty
	LocationID LocationID
	ActivityID ActivityID
	At         time.Time
	Note       string
	Before     Snapshot
	After      Snapshot
	Author     Author
}

var (
	historyColumns = append(columnsOf(`id unit_id version location_id activity_id at note unit_before unit_after`), authorColumns...)
	selectHistory  = `SELECT ` + historyColumns.of("h") + ` FROM unit_history h`
	insertHistory  = append(columnsOf(`tenant_id former_tenant_id`), historyColumns[1:]...).insertInto("unit_history")
)

func historyFields(h *HistoryEntry) []any {
	return append([]any{
		&h.ID, &h.UnitID, &h.Version, &h.LocationID, &h.ActivityID, &h.At, &h.Note, asJSON(&h.Before), asJSON(&h.After),
	}, h.Author.fields()...)
}

// AppendHistory records a change, and an event if it changed a state or reason. It is for the apply line.
func (tx *Tx) AppendHistory(company CompanyID, h *HistoryEntry) error {
	var former TenantID
	if h.Before.TenantID != h.After.TenantID {
		former = h.Before.TenantID
	}
	if err := insert(tx, &h.ID, insertHistory, append([]any{h.After.TenantID, former}, historyFields(h)[1:]...)...); err != nil {
		return err
	}
	before, after := h.Before.Outcome, h.After.Outcome
	if before.State() == after.State() && before.Reason() == after.Reason() {
		return nil
	}
	return tx.exec(`INSERT INTO events (history_id, company_id, location_id, at, outcome_before, outcome_after)
		VALUES ($1, $2, $3, $4, $5, $6)`, h.ID, company, h.LocationID, h.At, before.String(), after.String())
}

// History returns up to limit of a unit's entries, newest first, starting from a version.
func (tx *Tx) History(unit UnitID, fromVersion int64, limit int) ([]HistoryEntry, error) {
	c := new(conditions).add("h.unit_id = ?", unit).add("h.version <= ?", fromVersion)
	query := selectHistory + c.where() + ` ORDER BY h.version DESC` + c.limit(Page{Size: limit})
	return list(tx, historyFields, query, c.args...)
}
