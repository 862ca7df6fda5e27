package attention

import (
	"hasp/internal/domain"
	"hasp/internal/store"
)

// findRequests returns the notes that wait for a manager.
func findRequests(tx *store.Tx, at *domain.Location) (items []Item, err error) {
	notes, err := tx.NotesWaiting(at.ID)
	for _, note := range notes {
		item := Item{Kind: NeedsManager, Note: note, FixedHere: true}
		if note.UnitID != 0 {
			item.Unit, err = tx.UnitByID(note.UnitID)
		} else {
			item.Tenant, err = tx.TenantByID(note.TenantID)
		}
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, err
}
