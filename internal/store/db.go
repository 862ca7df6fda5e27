// Package store holds all of Hasp's SQL, one file for each group of tables.
// Queries are written once; what differs between engines is in sqlite.go and postgres.go.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"time"

	"github.com/pressly/goose/v3"
)

// Clock tells the time. Tests pass their own.
type Clock func() time.Time

// DB is an open database.
type DB struct {
	Leases   Leases
	Enqueuer Enqueuer // set by the job runner

	engine engine
	reader *sql.DB
	writer *sql.DB
	clock  Clock
	vault  vault
	path   string // of the SQLite file; empty on PostgreSQL

	lanes lanes // of reads

	// Both are nil where the engine takes many writers at once.
	writeQueue chan struct{}
	bulkQueue  chan struct{}
}

// engine is all that differs between SQLite and PostgreSQL.
type engine interface {
	migrator(db *sql.DB, files fs.FS, steps goose.ProviderOption) (*goose.Provider, error)
	// beginRead opens one consistent view of the data, until end is called.
	beginRead(ctx context.Context, pool *sql.DB) (view statements, end func() error, err error)
	lock(tx *Tx, name string) error
	// explain gives the errors that an operator can act on a message that says how.
	explain(err error) error
	integrityProblems(tx *Tx) ([]string, error)
}

// FileName is the name of the SQLite database in a data folder.
const FileName = "hasp.db"

// IsPostgres reports whether an address names a PostgreSQL database and not a file.
func IsPostgres(address string) bool {
	return strings.HasPrefix(address, "postgres://") || strings.HasPrefix(address, "postgresql://")
}

// Open connects to a postgres:// URL, or else opens or makes a SQLite file. It does not migrate.
func Open(ctx context.Context, address string, clock Clock) (*DB, error) {
	if IsPostgres(address) {
		return openPostgres(ctx, address, clock)
	}
	return openSQLite(ctx, address, clock)
}

// Close closes every connection.
func (db *DB) Close() error { return errors.Join(db.reader.Close(), db.writer.Close()) }

// Now returns the time, as precisely as it is stored.
func (db *DB) Now() time.Time { return db.clock().UTC().Truncate(time.Microsecond) }

// Read runs fn on one consistent view of the data. Finish reading before rendering
// or streaming: an open read keeps the write-ahead log from being reused.
func (db *DB) Read(ctx context.Context, fn func(*Tx) error) (err error) {
	if err := ctx.Err(); err != nil {
		return err
	}
	tx := db.newTx(ctx)
	if tx.turn, err = db.lanes.quick.take(ctx); err != nil {
		return err
	}
	defer func() { tx.turn.end() }()
	view, end, err := db.engine.beginRead(tx.uncancelled, db.reader)
	if err != nil {
		return db.engine.explain(fmt.Errorf("begin: %w", err))
	}
	defer end() //nolint:errcheck // what was read still holds

	tx.Now, tx.sql = db.Now(), view
	return db.engine.explain(fn(tx))
}

// Write runs fn in a transaction, and commits unless it fails.
// Make no network call inside it, and do not nest it.
func (db *DB) Write(ctx context.Context, fn func(*Tx) error) error {
	return queued(ctx, db.writeQueue, func() error { return db.write(ctx, true, fn) })
}

// WriteBulk is Write for long transactions. They queue among themselves first,
// so that a person's small write waits behind at most one of them.
func (db *DB) WriteBulk(ctx context.Context, fn func(*Tx) error) error {
	return queued(ctx, db.bulkQueue, func() error { return db.Write(ctx, fn) })
}

// DryRun is Write that always rolls back, for a preview whose plan must read new rows.
func (db *DB) DryRun(ctx context.Context, fn func(*Tx) error) error {
	return queued(ctx, db.writeQueue, func() error { return db.write(ctx, false, fn) })
}

// Reading is Read for a function that returns a value.
func Reading[T any](ctx context.Context, db *DB, fn func(*Tx) (T, error)) (T, error) {
	return returning(ctx, db.Read, fn)
}

// Writing is Write for a function that returns a value.
func Writing[T any](ctx context.Context, db *DB, fn func(*Tx) (T, error)) (T, error) {
	return returning(ctx, db.Write, fn)
}

func returning[T any](ctx context.Context, run func(context.Context, func(*Tx) error) error, fn func(*Tx) (T, error)) (value T, err error) {
	err = run(ctx, func(tx *Tx) (err error) {
		value, err = fn(tx)
		return err
	})
	return value, err
}

// queued runs fn after everyone who asked earlier. The connection pool alone picks waiters at random.
func queued(ctx context.Context, turn chan struct{}, fn func() error) error {
	if turn != nil {
		select {
		case turn <- struct{}{}:
			defer func() { <-turn }()
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return fn()
}

// newTx returns a Tx that honours cancellation between statements. Interrupting one would cost the connection.
func (db *DB) newTx(ctx context.Context) *Tx {
	return &Tx{db: db, ctx: ctx, uncancelled: context.WithoutCancel(ctx)}
}

func (db *DB) write(ctx context.Context, commit bool, fn func(*Tx) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	tx := db.newTx(ctx)
	sqlTx, err := db.writer.BeginTx(tx.uncancelled, nil)
	if err != nil {
		return db.engine.explain(fmt.Errorf("begin: %w", err))
	}
	defer sqlTx.Rollback() //nolint:errcheck // a no-op after a commit, and otherwise fn's error is the one to report

	tx.Now, tx.sql, tx.writable = db.Now(), sqlTx, true
	if err := fn(tx); err != nil || !commit {
		return db.engine.explain(err)
	}
	if err := sqlTx.Commit(); err != nil {
		return db.engine.explain(fmt.Errorf("commit: %w", err))
	}
	return nil
}
