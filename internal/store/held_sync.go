package store

import (
	"time"

	"hasp/internal/domain"
)

// HeldSync is a fetch that waits for a manager. A connection has at most one.
type HeldSync struct {
	ConnectionID domain.ConnectionID
	RunID        domain.SyncRunID
	ObservedAt   time.Time
	Waiting      []string // the PMS's ids of the units whose changes wait
	Dismissed    bool     // nobody is asked any more, but its changes are kept out until the next sweep
}

var heldSyncTable = tableOf("pms_holds", func(h *HeldSync) row {
	return row{
		{"connection_id", &h.ConnectionID}, {"run_id", &h.RunID}, {"observed_at", &h.ObservedAt}, {"waiting", asJSON(&h.Waiting)},
		{"dismissed", &h.Dismissed},
	}
})

// InsertHeldSync keeps a fetch, with what it read.
func (tx *Tx) InsertHeldSync(h *HeldSync, snapshot []byte) error {
	return heldSyncTable.insert(tx, h, field{"snapshot", snapshot})
}

// HeldSync returns a connection's held sync, which is zero if it has none.
func (tx *Tx) HeldSync(connection domain.ConnectionID) (hold HeldSync, err error) {
	err = tx.each(heldSyncTable.fields(&hold), func() error { return nil },
		heldSyncTable.selectAs("h")+` WHERE h.connection_id = $1`, connection)
	return hold, err
}

// HeldSnapshot returns what a connection's held fetch read.
func (tx *Tx) HeldSnapshot(connection domain.ConnectionID) ([]byte, error) {
	return one(tx, "held sync", single[[]byte], `SELECT snapshot FROM pms_holds WHERE connection_id = $1`, connection)
}

// EndHeldSync drops a connection's held sync, if it has one, and gives the held run its last status.
func (tx *Tx) EndHeldSync(connection domain.ConnectionID, status domain.RunStatus) error {
	err := tx.exec(`UPDATE pms_sync_runs SET status = $1 WHERE id = (SELECT run_id FROM pms_holds WHERE connection_id = $2 AND dismissed = FALSE)`, status, connection)
	if err != nil {
		return err
	}
	return tx.exec(`DELETE FROM pms_holds WHERE connection_id = $1`, connection)
}

// DismissHeldSync ends a held run, and keeps note of what it disputed.
func (tx *Tx) DismissHeldSync(connection domain.ConnectionID, run domain.SyncRunID) error {
	if err := tx.exec(`UPDATE pms_sync_runs SET status = $1 WHERE id = $2`, domain.RunDismissed, run); err != nil {
		return err
	}
	return tx.exec(`UPDATE pms_holds SET dismissed = TRUE WHERE connection_id = $1`, connection)
}
