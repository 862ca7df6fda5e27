package store

import "time"

var selectSyncRuns = `SELECT ` + syncRunColumns.of("r") + ` FROM pms_sync_runs r`

// Open reports whether the run is queued or running.
func (r *SyncRun) Open() bool { return r.Status == RunQueued || r.Status == RunRunning }

// UpdateSyncRun saves how a run stands.
func (tx *Tx) UpdateSyncRun(r *SyncRun) error {
	return tx.exec(syncRunColumns[4:].updateIn("pms_sync_runs"), append(syncRunFields(r)[4:], r.ID)...)
}

// SyncRun returns the run with that ULID.
func (tx *Tx) SyncRun(scope Scope, ulid string) (SyncRun, error) {
	c := within(scope, "l.company_id", "l.id").add("r.ulid = ?", ulid)
	return one(tx, "sync run", syncRunFields, selectSyncRuns+` JOIN locations l ON l.id = r.location_id`+c.where(), c.args...)
}

// SyncRunByID returns the run that a row in hand refers to.
func (tx *Tx) SyncRunByID(id SyncRunID) (SyncRun, error) {
	return one(tx, "sync run", syncRunFields, selectSyncRuns+` WHERE r.id = $1`, id)
}

// RunFilter picks some of a location's runs. Its zero fields pick all.
type RunFilter struct {
	Mechanism Mechanism
	Status    RunStatus
	Before    SyncRunID
}

// SyncRuns returns up to limit of a location's runs, newest first.
func (tx *Tx) SyncRuns(location LocationID, filter RunFilter, limit int) ([]SyncRun, error) {
	c := new(conditions).add("r.location_id = ?", location)
	if filter.Mechanism != "" {
		c.add("r.mechanism = ?", filter.Mechanism)
	}
	if filter.Status != "" {
		c.add("r.status = ?", filter.Status)
	}
	if filter.Before != 0 {
		c.add("r.id < ?", filter.Before)
	}
	query := selectSyncRuns + c.where() + ` ORDER BY r.id DESC` + c.limit(Page{Size: limit})
	return list(tx, syncRunFields, query, c.args...)
}

// OpenSyncRuns returns a location's unfinished reads of one thing, a running one before a queued one.
func (tx *Tx) OpenSyncRuns(location LocationID, mechanism Mechanism, subject string) ([]SyncRun, error) {
	return list(tx, syncRunFields, selectSyncRuns+` WHERE r.location_id = $1 AND r.mechanism = $2 AND r.subject = $3
		AND r.finished_at IS NULL ORDER BY r.status DESC`, location, mechanism, subject)
}

// FailOpenSyncRuns ends a location's unfinished runs. What they go on to read is then thrown away.
func (tx *Tx) FailOpenSyncRuns(location LocationID, why string) error {
	return tx.exec(`UPDATE pms_sync_runs SET status = $1, finished_at = $2, error = $3 WHERE location_id = $4 AND finished_at IS NULL`,
		RunFailed, tx.Now, why, location)
}

// APICall is one attempt at one request to a PMS.
type APICall struct {
	Endpoint string
	Params   string
	Attempt  int
	Started  time.Time
	Duration time.Duration
	Status   int // 0 when no reply came
	Error    string
	Excerpt  string
}

var apiCallColumns = columnsOf(`endpoint parameters attempt started_at duration_ns status error excerpt`)

func apiCallFields(c *APICall) []any {
	return []any{&c.Endpoint, &c.Params, &c.Attempt, &c.Started, (*int64)(&c.Duration), &c.Status, &c.Error, &c.Excerpt}
}

// InsertAPICalls records calls that a run made.
func (tx *Tx) InsertAPICalls(run SyncRunID, calls []APICall) error {
	statement := append(columns{"run_id"}, apiCallColumns...).insertInto("pms_api_calls")
	for i := range calls {
		if err := tx.exec(statement, append([]any{run}, apiCallFields(&calls[i])...)...); err != nil {
			return err
		}
	}
	return nil
}

// APICalls returns a page of a run's calls, in order.
func (tx *Tx) APICalls(run SyncRunID, page Page) ([]APICall, error) {
	c := new(conditions).add("a.run_id = ?", run)
	query := `SELECT ` + apiCallColumns.of("a") + ` FROM pms_api_calls a` + c.where() + ` ORDER BY a.id` + c.limit(page)
	return list(tx, apiCallFields, query, c.args...)
}

// CountAPICalls returns how many calls a run has made.
func (tx *Tx) CountAPICalls(run SyncRunID) (int, error) {
	return scalar[int](tx, `SELECT COUNT(*) FROM pms_api_calls WHERE run_id = $1`, run)
}

// PruneSyncRecords deletes some of the calls, runs and webhooks from before the given
// times, and returns how many. A held run stays. Call it until it deletes none.
func (tx *Tx) PruneSyncRecords(callsBefore, othersBefore time.Time) (total int64, err error) {
	for _, old := range []struct {
		table, where string
		before       time.Time
	}{
		{"pms_api_calls", `started_at < $1`, callsBefore},
		{"pms_sync_runs", `finished_at < $1 AND status <> 'held'`, othersBefore},
		{"pms_webhooks", `received_at < $1 AND status <> 'pending'`, othersBefore},
	} {
		n, err := tx.affect(`DELETE FROM `+old.table+` WHERE id IN (SELECT id FROM `+old.table+` WHERE `+old.where+` LIMIT 1000)`, old.before)
		if err != nil {
			return 0, err
		}
		total += n
	}
	return total, nil
}
