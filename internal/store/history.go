package store

import (
	"hasp/internal/base/fault"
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
	return w.exec(`INSERT INTO events (history_id, company_id, location_id, at, outcome_before, outcome_after)
		VALUES ($1, $2, $3, $4, $5, $6)`, h.ID, company, h.LocationID, h.At, before.String(), after.String())
}

// History returns up to limit of a unit's entries, newest first, starting from a version.
func (tx *Tx) History(unit domain.UnitID, fromVersion int64, limit int) ([]domain.HistoryEntry, error) {
	c := new(conditions).add("h.unit_id = ?", unit).add("h.version <= ?", fromVersion)
	query := selectHistory + c.where() + ` ORDER BY h.version DESC` + c.limit(domain.Page{Size: limit})
	return list(tx, historyTable.fields, query, c.args...)
}

// LastMoveOut returns the history entry of the move-out that can be undone, or a Conflict that says why there is none.
func (tx *Tx) LastMoveOut(unit *domain.Unit) (domain.HistoryEntry, error) {
	if unit.Occupied {
		return domain.HistoryEntry{}, fault.New(fault.Conflict, "%s is rented, so there is no move-out to undo.", unit.Name)
	}
	const step = 10
	for version := unit.Version; version > 0 && unit.Source.Type == domain.Standalone && !unit.Archived(); version -= step {
		entries, err := tx.History(unit.ID, version, step)
		if err != nil {
			return domain.HistoryEntry{}, err
		}
		for _, entry := range entries {
			if entry.Before.Occupied {
				return entry, nil
			}
		}
	}
	return domain.HistoryEntry{}, fault.New(fault.Conflict, "%s has no move-out that can be undone here.", unit.Name)
}
