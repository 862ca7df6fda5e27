package store

import (
	"cmp"
	"time"

	"hasp/internal/base/civil"
	"hasp/internal/domain"
)

var clockJumpTable = tableOf("clock_jumps", func(j *domain.ClockJump) row {
	return row{{"location_id", &j.LocationID}, {"reached_at", &j.ReachedAt}, {"noticed_at", &j.NoticedAt}}
})

// horizon is the latest time that a sound clock can have stored.
func (tx *Tx) horizon() time.Time { return tx.Now.Add(domain.ClockSkew) }

// MarkWritten notes the time of a write at a location. It is kept to a few seconds, so that most writes skip it.
func (w FactWriter) MarkWritten(location domain.LocationID) error {
	return w.exec(`UPDATE locations SET written_at = $1 WHERE id = $2 AND (written_at IS NULL OR written_at < $3)`, w.Now, location, w.Now.Add(-5*time.Second))
}

// LocationsWrittenAhead returns the locations that were written to at a time which has not come.
func (tx *Tx) LocationsWrittenAhead() ([]domain.LocationID, error) {
	return list(tx, single[domain.LocationID], `SELECT id FROM locations WHERE written_at > $1`, tx.horizon())
}

// RecordClockJump notes that a location was written to in the future, and reports false if that has been dealt with.
func (tx *Tx) RecordClockJump(location domain.LocationID) (bool, error) {
	reached, err := list(tx, single[time.Time], `SELECT written_at FROM locations WHERE id = $1 AND written_at > $2`, location, tx.horizon())
	if err != nil || len(reached) == 0 {
		return false, err
	}
	if err := tx.upsert("clock_jumps", clockJumpTable.row(&domain.ClockJump{LocationID: location, ReachedAt: reached[0], NoticedAt: tx.Now}), "location_id"); err != nil {
		return false, err
	}
	return true, tx.exec(`UPDATE locations SET written_at = $1, revision = revision + 1 WHERE id = $2`, tx.Now, location)
}

// ClockJump returns the jump that waits for a location's manager, which is zero if there is none.
func (tx *Tx) ClockJump(location domain.LocationID) (jump domain.ClockJump, err error) {
	err = tx.each(clockJumpTable.fields(&jump), func() error { return nil }, clockJumpTable.selectAs("j")+` WHERE j.location_id = $1`, location)
	return jump, err
}

// DeleteClockJump forgets a location's jump.
func (tx *Tx) DeleteClockJump(location domain.LocationID) error {
	return tx.exec(`DELETE FROM clock_jumps WHERE location_id = $1`, location)
}

// LastSweepBeforeNow returns when the latest good sweep that is not in the future began, or zero.
func (tx *Tx) LastSweepBeforeNow(location domain.LocationID) (time.Time, error) {
	return scalar[time.Time](tx, `SELECT MAX(started_at) FROM pms_sync_runs WHERE location_id = $1 AND mechanism = $2 AND status = $3 AND started_at <= $4`,
		location, domain.MechanismSweep, domain.RunSucceeded, tx.Now)
}

// OverridesEndedEarly returns a location's overrides that ran out at a time which has not come, the longest first.
// It leaves out those whose tenancy is over, and those that a manager has since overruled.
func (tx *Tx) OverridesEndedEarly(location domain.LocationID) ([]domain.Override, error) {
	return list(tx, overrideTable.fields, overrideTable.selectAs("o")+` JOIN units u ON u.id = o.unit_id
		WHERE u.location_id = $1 AND u.archived_at IS NULL AND o.revoke_reason = $2 AND o.until > $3
		AND NOT EXISTS (SELECT 1 FROM tenancies t WHERE t.unit_id = u.id AND (t.began_at > o.created_at OR t.ended_at >= o.created_at))
		AND NOT EXISTS (SELECT 1 FROM unit_overrides n WHERE n.unit_id = u.id AND n.created_at > o.created_at
			AND (n.ended_at IS NULL OR n.until IS NULL OR n.until >= o.until))
		ORDER BY u.sort_key, o.until DESC`, location, string(domain.OverrideExpired), tx.Now)
}

// UnitsVacatedAhead returns a location's units whose tenancy ended at a time which has not come.
func (tx *Tx) UnitsVacatedAhead(location domain.LocationID) ([]domain.Unit, error) {
	return list(tx, unitTable.fields, selectUnits+` WHERE u.location_id = $1
		AND EXISTS (SELECT 1 FROM tenancies t WHERE t.unit_id = u.id AND t.ended_at > $2) ORDER BY u.sort_key`, location, tx.horizon())
}

// PullBackDayCounts moves the denials that were counted on days to come to today, and reopens the days that are not over.
func (w FactWriter) PullBackDayCounts(at domain.Location) error {
	today := civil.Of(w.Now, at.Policy.Zone)
	const ahead = ` WHERE company_id = $1 AND day > $2 AND location_id = $3`
	denials, err := scalar[int](w.Tx, `SELECT CAST(COALESCE(SUM(denials), 0) AS BIGINT) FROM day_counts`+ahead, at.CompanyID, today, at.ID)
	if err != nil {
		return err
	}
	return cmp.Or(
		w.exec(`UPDATE day_counts SET denials = 0`+ahead, at.CompanyID, today, at.ID),
		w.AddToDayCounts(at, DayCounts{today: {Denials: denials}}),
		w.exec(`DELETE FROM closed_days WHERE company_id = $1 AND day >= $2`, at.CompanyID, today.AddDays(-1)),
	)
}
