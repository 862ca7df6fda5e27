package store

import (
	"time"

	"hasp/internal/domain"
)

var syncRunTable = tableOf("pms_sync_runs", func(r *domain.SyncRun) row {
	return row{
		{"id", &r.ID}, {"ulid", &r.ULID}, {"location_id", &r.LocationID}, {"mechanism", &r.Mechanism}, {"started_by", &r.Trigger},
		{"status", &r.Status}, {"started_at", &r.StartedAt}, {"finished_at", &r.FinishedAt}, {"total", &r.Total}, {"created", &r.Created},
		{"changed", &r.Changed}, {"archived", &r.Archived}, {"refused", &r.Refused}, {"error", &r.Error}, {"subject", &r.Subject},
		{"notes", asJSON(&r.Notes)},
	}
})

// InsertSyncRun records a run and sets its ids.
func (tx *Tx) InsertSyncRun(r *domain.SyncRun) error {
	r.ULID = NewULID(tx.Now)
	return syncRunTable.insert(tx, r)
}

var selectSyncRuns = syncRunTable.selectAs("r")

// UpdateSyncRun saves how a run stands.
func (tx *Tx) UpdateSyncRun(r *domain.SyncRun) error {
	return update(tx, "pms_sync_runs", r.ID, syncRunTable.row(r).without("id", "ulid", "location_id", "mechanism"))
}

// SyncRun returns the run with that ULID.
func (tx *Tx) SyncRun(scope domain.Scope, ulid string) (domain.SyncRun, error) {
	c := within(scope, "l.company_id", "l.id").add("r.ulid = ?", ulid)
	return one(tx, "sync run", syncRunTable.fields, selectSyncRuns+` JOIN locations l ON l.id = r.location_id`+c.where(), c.args...)
}

// SyncRunByID returns the run that a row in hand refers to.
func (tx *Tx) SyncRunByID(id domain.SyncRunID) (domain.SyncRun, error) {
	return one(tx, "sync run", syncRunTable.fields, selectSyncRuns+` WHERE r.id = $1`, id)
}

// RunFilter picks some of a location's runs. Its zero fields pick all.
type RunFilter struct {
	Mechanism domain.Mechanism
	Status    domain.RunStatus
	Before    domain.SyncRunID
}

// SyncRuns returns up to limit of a location's runs, newest first.
func (tx *Tx) SyncRuns(location domain.LocationID, filter RunFilter, limit int) ([]domain.SyncRun, error) {
	c := new(conditions).add("r.location_id = ?", location)
	ifSet(c, "r.mechanism = ?", filter.Mechanism)
	ifSet(c, "r.status = ?", filter.Status)
	ifSet(c, "r.id < ?", filter.Before)
	query := selectSyncRuns + c.where() + ` ORDER BY r.id DESC` + c.limit(domain.Page{Size: limit})
	return list(tx, syncRunTable.fields, query, c.args...)
}

// OpenSyncRuns returns a location's unfinished reads of one thing, a running one before a queued one.
func (tx *Tx) OpenSyncRuns(location domain.LocationID, mechanism domain.Mechanism, subject string) ([]domain.SyncRun, error) {
	return list(tx, syncRunTable.fields, selectSyncRuns+` WHERE r.location_id = $1 AND r.mechanism = $2 AND r.subject = $3
		AND r.finished_at IS NULL ORDER BY r.status DESC`, location, mechanism, subject)
}

// FailOpenSyncRuns ends a location's unfinished runs. What they go on to read is then thrown away.
func (tx *Tx) FailOpenSyncRuns(location domain.LocationID, why string) error {
	return tx.exec(`UPDATE pms_sync_runs SET status = $1, finished_at = $2, error = $3 WHERE location_id = $4 AND finished_at IS NULL`,
		domain.RunFailed, tx.Now, why, location)
}

// PruneSyncRecords deletes some of the calls (of every log), runs and webhooks from before the given
// times, and returns how many. A held run stays. Call it until it deletes none.
func (tx *Tx) PruneSyncRecords(callsBefore, othersBefore time.Time) (total int64, err error) {
	for _, old := range []struct {
		table, where string
		before       time.Time
	}{
		{"calls", `started_at < $1`, callsBefore},
		{"pms_sync_runs", `finished_at < $1 AND id NOT IN (SELECT run_id FROM pms_holds)`, othersBefore},
		{"pms_webhooks", `received_at < $1 AND status <> 'pending'`, othersBefore},
	} {
		n, err := tx.execCount(`DELETE FROM `+old.table+` WHERE id IN (SELECT id FROM `+old.table+` WHERE `+old.where+` LIMIT 1000)`, old.before)
		if err != nil {
			return 0, err
		}
		total += n
	}
	return total, nil
}
