package store

import "time"

// Hold is a fetch that waits for a manager. A connection has at most one.
type Hold struct {
	ConnectionID ConnectionID
	RunID        SyncRunID
	ObservedAt   time.Time
	Waiting      []string // the PMS's ids of the units whose changes wait
}

var holdColumns = columnsOf(`connection_id run_id observed_at waiting`)

func holdFields(h *Hold) []any {
	return []any{&h.ConnectionID, &h.RunID, &h.ObservedAt, asJSON(&h.Waiting)}
}

// InsertHold keeps a fetch, with what it read.
func (tx *Tx) InsertHold(h *Hold, snapshot []byte) error {
	return tx.exec(append(columns{"snapshot"}, holdColumns...).insertInto("pms_holds"), append([]any{snapshot}, holdFields(h)...)...)
}

// HoldOf returns a connection's hold, which is zero if it has none.
func (tx *Tx) HoldOf(connection ConnectionID) (hold Hold, err error) {
	err = tx.each(holdFields(&hold), func() error { return nil },
		`SELECT `+holdColumns.of("h")+` FROM pms_holds h WHERE h.connection_id = $1`, connection)
	return hold, err
}

// HeldSnapshot returns what a connection's held fetch read.
func (tx *Tx) HeldSnapshot(connection ConnectionID) ([]byte, error) {
	return one(tx, "held sync", itself[[]byte], `SELECT snapshot FROM pms_holds WHERE connection_id = $1`, connection)
}

// EndHold drops a connection's hold, if it has one, and gives the held run its last status.
func (tx *Tx) EndHold(connection ConnectionID, status RunStatus) error {
	err := tx.exec(`UPDATE pms_sync_runs SET status = $1 WHERE id = (SELECT run_id FROM pms_holds WHERE connection_id = $2)`, status, connection)
	if err != nil {
		return err
	}
	return tx.exec(`DELETE FROM pms_holds WHERE connection_id = $1`, connection)
}
