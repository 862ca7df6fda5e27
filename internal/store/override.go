package store

import (
	"time"

	"hasp/internal/domain/access"
)

// RevokeReason says why an override ended.
type RevokeReason string

// The ways in which an override ends.
const (
	OverrideRemoved  RevokeReason = "removed"
	OverrideReplaced RevokeReason = "replaced"
	OverrideExpired  RevokeReason = "expired"
	TenancyStarted   RevokeReason = "tenancy_started"
	TenancyEnded     RevokeReason = "tenancy_ended"
)

// Override is the record of one ruling. The unit's row repeats the kind and end of the one in force.
type Override struct {
	UnitID     UnitID
	LocationID LocationID
	access.Override
	Note         string
	AuthorID     UserID
	AuthorName   string
	StateBefore  access.State
	StateAfter   access.State
	CreatedAt    time.Time
	EndedAt      time.Time
	RevokeReason RevokeReason
}

var overrideColumns = columnsOf(`unit_id location_id kind until note author_id author_name
	access_state_before access_state_after created_at ended_at revoke_reason`)

func overrideFields(o *Override) []any {
	return []any{
		&o.UnitID, &o.LocationID, &o.Kind, &o.Until, &o.Note, &o.AuthorID, &o.AuthorName,
		optional(&o.StateBefore), optional(&o.StateAfter), &o.CreatedAt, &o.EndedAt, optional(&o.RevokeReason),
	}
}

// InsertOverride records a new override. It is for the apply line.
func (tx *Tx) InsertOverride(o *Override) error {
	return tx.exec(overrideColumns.insertInto("unit_overrides"), overrideFields(o)...)
}

// EndOverride records the end of a unit's open override. It is for the apply line.
func (tx *Tx) EndOverride(unit UnitID, at time.Time, why RevokeReason) error {
	return tx.exec(`UPDATE unit_overrides SET ended_at = $1, revoke_reason = $2 WHERE unit_id = $3 AND ended_at IS NULL`,
		at, string(why), unit)
}

// LatestOverride returns the last override that a unit was given, ended or not.
func (tx *Tx) LatestOverride(unit UnitID) (Override, error) {
	return one(tx, "override", overrideFields,
		`SELECT `+overrideColumns.of("o")+` FROM unit_overrides o WHERE o.unit_id = $1 ORDER BY o.id DESC LIMIT 1`, unit)
}
