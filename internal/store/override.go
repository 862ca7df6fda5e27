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

// EndOverride records the end of one of a unit's open overrides, each of which has its own end time or none.
func (w FactWriter) EndOverride(unit domain.UnitID, until, at time.Time, why domain.RevokeReason) error {
	return w.exec(`UPDATE unit_overrides SET ended_at = $1, revoke_reason = $2
		WHERE unit_id = $3 AND ended_at IS NULL AND until IS NOT DISTINCT FROM $4`, at, string(why), unit, until)
}

// ReopenOverrides brings back the overrides that ended with a tenancy, unless their own end has come since.
func (w FactWriter) ReopenOverrides(t *domain.Tenancy) error {
	return w.exec(`UPDATE unit_overrides SET ended_at = NULL, revoke_reason = NULL WHERE unit_id = $1 AND revoke_reason = $2
		AND ended_at = $3 AND created_at >= $4 AND (until IS NULL OR until > $5)`, t.UnitID, string(domain.TenancyEnded), t.EndedAt, t.BeganAt, w.Now)
}

// OverridesOn returns a unit's overrides that are not over: the one in force, and then those under it.
func (tx *Tx) OverridesOn(unit domain.UnitID) ([]domain.Override, error) {
	return list(tx, overrideTable.fields, overrideTable.selectAs("o")+`
		WHERE o.unit_id = $1 AND o.ended_at IS NULL AND (o.until IS NULL OR o.until > $2) ORDER BY o.until NULLS LAST`, unit, tx.Now)
}
