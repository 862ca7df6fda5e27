package domain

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

// RecentChange is one change of a unit's state or reason.
type RecentChange struct {
	At       time.Time
	Author   Author
	UnitULID string
	Place    Place
	Before   access.Outcome
	After    Snapshot
}
