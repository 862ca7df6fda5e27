package domain

import (
	"slices"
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

// SeenBy returns an entry as the tenant with these records may see it. A change that passed
// the unit between them and somebody else is, to them, only their own moving out or in.
func (h HistoryEntry) SeenBy(records []TenantID) HistoryEntry {
	if h.sameTenancy() {
		return h
	}
	for _, side := range []*Snapshot{&h.Before, &h.After} {
		if side.Occupied && !slices.Contains(records, side.Holder()) {
			*side, h.Note = side.emptied(), ""
		}
	}
	return h
}

func (h *HistoryEntry) sameTenancy() bool {
	b, a := &h.Before, &h.After
	if b.TenancyID != 0 && a.TenancyID != 0 {
		return b.TenancyID == a.TenancyID
	}
	// Entries from before tenancies were kept: a tenant who was matched or lost is the same one.
	return (b.Holder() == 0 || a.Holder() == 0) && b.PMSTenantID == a.PMSTenantID && b.Occupied == a.Occupied
}

// emptied returns the unit with nobody in it.
func (s *Snapshot) emptied() Snapshot {
	empty := Snapshot{Outcome: access.Vacant, Archived: s.Archived, ZoneName: s.ZoneName, LockSerial: s.LockSerial}
	empty.UnitLinks = UnitLinks{Name: s.Name, ZoneID: s.ZoneID, LockID: s.LockID, HasEntryPoint: s.HasEntryPoint, Source: s.Source, ExternalID: s.ExternalID}
	empty.Unrentable = s.Unrentable
	return empty
}

// RecentChange is one change of a unit's state or reason.
type RecentChange struct {
	At       time.Time
	Author   Author
	UnitULID string
	Place    Place
	Before   access.Outcome
	After    Snapshot
}
