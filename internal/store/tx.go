package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strconv"
	"time"

	"hasp/internal/base/fault"
	"hasp/internal/domain"
)

// Tx is one transaction, with one reading of the clock.
type Tx struct {
	Now time.Time

	db          *DB
	sql         statements
	ctx         context.Context
	uncancelled context.Context // ctx without its cancellation
	writable    bool
	turn        *turn      // nil in a write
	gathering   *gathering // nil outside Gather
	locked      map[string]bool
}

// statements is a *sql.Tx, or a *sql.Conn on which a transaction has begun.
type statements interface {
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// AdvisoryLock makes this write wait for, and then keep out, every other that takes the same name.
// Take it before reading what the write depends on. In a read it does nothing.
func (tx *Tx) AdvisoryLock(name string) error {
	if !tx.writable || tx.locked[name] {
		return nil
	}
	if tx.locked == nil {
		tx.locked = map[string]bool{}
	}
	tx.locked[name] = true
	return tx.db.engine.lock(tx, name)
}

// ErrBusy ends a write that was told not to wait for a lock.
var ErrBusy = errors.New("another write holds the lock")

type notWaitingKey struct{}

// WithoutWaiting returns a context whose writes fail with ErrBusy where they would wait in AdvisoryLock.
func WithoutWaiting(ctx context.Context) context.Context {
	return context.WithValue(ctx, notWaitingKey{}, true)
}

// LockLocation serialises writes to one location. To lock several, take them in order of id.
func (tx *Tx) LockLocation(id domain.LocationID) error {
	return tx.AdvisoryLock("location " + strconv.FormatInt(int64(id), 10))
}

// IntegrityProblems returns what the database engine finds wrong with its own files.
func (tx *Tx) IntegrityProblems() ([]string, error) { return tx.db.engine.integrityProblems(tx) }

// ready does what must come before any statement.
func (tx *Tx) ready() error {
	if err := cmp.Or(tx.ctx.Err(), tx.pace()); err != nil {
		return err
	}
	return tx.sendGathered()
}

func (tx *Tx) exec(query string, args ...any) error {
	_, err := tx.execCount(query, args...)
	return err
}

// execCount is exec that also returns how many rows were written.
func (tx *Tx) execCount(query string, args ...any) (int64, error) {
	if err := tx.ready(); err != nil {
		return 0, err
	}
	result, err := tx.sql.ExecContext(tx.uncancelled, query, adapt(args)...)
	if err != nil {
		return 0, queryError(query, err)
	}
	return result.RowsAffected()
}

// each scans every row into the same targets, and calls fn after each one.
// The rows are open during fn, so it must not run another statement.
func (tx *Tx) each(targets []any, fn func() error, query string, args ...any) error {
	if err := tx.ready(); err != nil {
		return err
	}
	rows, err := tx.sql.QueryContext(tx.uncancelled, query, adapt(args)...)
	if err != nil {
		return queryError(query, err)
	}
	defer rows.Close()
	targets = adapt(targets)
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return queryError(query, err)
		}
		if err := cmp.Or(fn(), tx.pace()); err != nil {
			return err
		}
	}
	if err := rows.Err(); err != nil {
		return queryError(query, err)
	}
	return nil
}

// fieldsOf lists pointers to a row's fields, in the order of its columns.
type fieldsOf[T any] func(*T) []any

// list returns every row of a query.
func list[T any](tx *Tx, fields fieldsOf[T], query string, args ...any) ([]T, error) {
	return appendRows(nil, tx, fields, query, args...)
}

// appendRows is list for a caller who knows about how many rows to make room for.
func appendRows[T any](rows []T, tx *Tx, fields fieldsOf[T], query string, args ...any) ([]T, error) {
	var row T
	err := tx.each(fields(&row), func() error {
		rows = append(rows, row)
		return nil
	}, query, args...)
	return rows, err
}

// one returns the only row of a query, or a "no such <what>" refusal.
func one[T any](tx *Tx, what string, fields fieldsOf[T], query string, args ...any) (T, error) {
	rows, err := list(tx, fields, query, args...)
	if err == nil && len(rows) == 0 {
		err = fault.Missing(what)
	}
	if err != nil {
		var none T
		return none, err
	}
	return rows[0], nil
}

// scalar returns the single value that a query gives, such as a count or a new id.
func scalar[T any](tx *Tx, query string, args ...any) (T, error) {
	return one(tx, "value", single[T], query, args...)
}

// single is the fieldsOf a row with one column.
func single[T any](v *T) []any { return []any{v} }

func queryError(query string, err error) error { return fmt.Errorf("%.60q: %w", query, err) }

// FactWriter is a transaction that can also write facts, decisions and history. The linter keeps it to the apply line.
type FactWriter struct{ *Tx }

// oneOr is one for a row that need not exist.
func oneOr[T any](tx *Tx, otherwise T, fields fieldsOf[T], query string, args ...any) (T, error) {
	rows, err := list(tx, fields, query, args...)
	if len(rows) == 0 {
		return otherwise, err
	}
	return rows[0], err
}
