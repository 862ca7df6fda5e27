package store

import (
	"time"

	"hasp/internal/domain"
)

var overrideTable = tableOf("unit_overrides", func(o *domain.Override) row {
	return row{
		{"unit_id", &o.UnitID}, {"location_id", &o.LocationID}, {"kind", &o.Kind}, {"until", &o.Until}, {"note", &o.Note},
		{"author_id", &o.AuthorID}, {"author_name", &o.AuthorName}, {"access_state_before", optional(&o.StateBefore)},
		{"access_state_after", optional(&o.StateAfter)}, {"created_at", &o.CreatedAt}, {"ended_at", &o.EndedAt},
		{"revoke_reason", optional(&o.RevokeReason)},
	}
})

// InsertOverride records a new override.
func (w FactWriter) InsertOverride(o *domain.Override) error {
	return overrideTable.insert(w.Tx, o)
}

// EndOverride records the end of a unit's open override.
func (w FactWriter) EndOverride(unit domain.UnitID, at time.Time, why domain.RevokeReason) error {
	return w.exec(`UPDATE unit_overrides SET ended_at = $1, revoke_reason = $2 WHERE unit_id = $3 AND ended_at IS NULL`,
		at, string(why), unit)
}

// LatestOverride returns the last override that a unit was given, ended or not.
func (tx *Tx) LatestOverride(unit domain.UnitID) (domain.Override, error) {
	return one(tx, "override", overrideTable.fields,
		overrideTable.selectAs("o")+` WHERE o.unit_id = $1 ORDER BY o.id DESC LIMIT 1`, unit)
}
