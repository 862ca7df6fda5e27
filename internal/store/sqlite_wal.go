package store

import (
	"context"
	"database/sql"
	"net/url"
	"os"
	"time"
)

const (
	// WALLimit is the size above which the write-ahead log is emptied. Left alone by readers, SQLite keeps it near 4 MB.
	WALLimit = 16 << 20
	// TrimEvery is how often a server should call WAL.Trim.
	TrimEvery = time.Second

	pausePerLimit = 250 * time.Millisecond
	maxPause      = 2 * time.Second
)

// WAL is a SQLite database's write-ahead log. SQLite reuses it only at a moment when nobody
// is reading from it, and under overlapping reads that moment never comes by itself.
type WAL struct {
	db       *DB
	pinnedAt int64 // how much had been copied when the last trim gave up
}

// WAL returns the database's log, or nil on PostgreSQL.
func (db *DB) WAL() *WAL {
	if db.path == "" {
		return nil
	}
	return &WAL{db: db, pinnedAt: -1}
}

// Size returns the log's size in bytes.
func (w *WAL) Size() int64 {
	info, err := os.Stat(w.db.path + "-wal")
	if err != nil {
		return 0
	}
	return info.Size()
}

// Trim empties a log that is over the limit. Writers pause until the reads under way have ended,
// for longer the larger the log is. A read that outlasts that, such as a backup, costs them only one pause.
func (w *WAL) Trim(ctx context.Context) error {
	size := w.Size()
	if size <= WALLimit {
		return nil
	}
	pause := min(pausePerLimit*time.Duration(size/WALLimit), maxPause)
	return withSQLite(w.db.path, url.Values{"_pragma": {"synchronous(FULL)"}}, func(conn *sql.DB) error {
		// Most of the copying can be done while writers carry on.
		if _, copied, err := checkpoint(ctx, conn, "PASSIVE"); err != nil || copied == w.pinnedAt {
			return err
		}
		return queued(ctx, w.db.writeQueue, func() error { return w.truncate(ctx, conn, pause) })
	})
}

func (w *WAL) truncate(ctx context.Context, conn *sql.DB, pause time.Duration) error {
	writer, err := w.db.writer.Conn(ctx) // River writes without taking a turn
	if err != nil {
		return err
	}
	defer writer.Close()
	// SQLite's own waiting watches one reader's slot, which newer reads can keep busy for ever. Each new attempt looks afresh.
	for deadline := time.Now().Add(pause); ; time.Sleep(2 * time.Millisecond) {
		busy, copied, err := checkpoint(ctx, conn, "TRUNCATE")
		if err != nil || !busy {
			w.pinnedAt = -1
			return err
		}
		if time.Now().After(deadline) {
			w.pinnedAt = copied
			return nil
		}
	}
}

func checkpoint(ctx context.Context, conn *sql.DB, mode string) (busy bool, copied int64, err error) {
	var frames int64
	err = conn.QueryRowContext(ctx, `PRAGMA wal_checkpoint(`+mode+`)`).Scan(&busy, &frames, &copied)
	return busy, copied, err
}
