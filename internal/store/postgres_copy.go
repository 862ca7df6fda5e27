package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
)

var errHoldsData = errors.New("the PostgreSQL database already holds an install: copy into a new, empty one")

// Copied is what a copy carried over.
type Copied struct{ Tables, Rows, Jobs int }

// CopyTo copies a SQLite database into an empty PostgreSQL one, in one transaction, and keeps out
// writes meanwhile. It commits only if verify, which can read both as of one instant, accepts the copy.
func (db *DB) CopyTo(ctx context.Context, target *DB, migrate func(context.Context, *DB) error, verify func(original, copied *Tx) error) (copied Copied, err error) {
	schema, err := target.Schema(ctx)
	if err != nil {
		return copied, err
	}
	if schema.Behind() { // and so is not ours to migrate
		return copied, errHoldsData
	}
	if err := migrate(ctx, target); err != nil {
		return copied, err
	}
	conn, err := target.writer.Conn(ctx)
	if err != nil {
		return copied, err
	}
	defer conn.Close()
	sqlTx, err := conn.BeginTx(ctx, nil)
	if err != nil {
		return copied, err
	}
	defer sqlTx.Rollback() //nolint:errcheck // a no-op after a commit

	err = db.DryRun(ctx, func(from *Tx) error {
		// It is not marked writable, so that it takes no advisory locks: it locks whole tables instead.
		c := copier{from: from, conn: conn, to: &Tx{Now: from.Now, db: target, sql: sqlTx, ctx: ctx, uncancelled: ctx}}
		if copied, err = c.run(); err != nil {
			return err
		}
		if err := verify(from, c.to); err != nil {
			return err
		}
		return sqlTx.Commit()
	})
	return copied, target.engine.explain(err)
}

// copier learns the tables from the databases themselves, so that a new one needs nothing here.
type copier struct {
	from, to *Tx
	conn     *sql.Conn // to's connection
}

func (c copier) run() (copied Copied, err error) {
	tables, err := list(c.from, single[string], `SELECT name FROM sqlite_schema WHERE type = 'table'
		AND name NOT GLOB 'sqlite_*' AND name NOT GLOB 'goose_*' AND name NOT GLOB 'river_*' ORDER BY name`)
	if err != nil {
		return copied, err
	}
	all := strings.Join(tables, ", ")
	if err := c.to.exec(`LOCK TABLE ` + all); err != nil {
		return copied, err
	}
	used, err := scalar[bool](c.to, `SELECT EXISTS (SELECT FROM `+strings.Join(tables, `) OR EXISTS (SELECT FROM `)+`)`)
	if err != nil {
		return copied, err
	}
	if used {
		return copied, errHoldsData
	}

	// Foreign keys are checked in bulk at the end, which is quicker and frees the tables of any order.
	const foreignKeys = ` FROM pg_constraint WHERE contype = 'f' AND conrelid::regclass::text = ANY ($1) ORDER BY oid`
	restore, err := list(c.to, single[string], `SELECT format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid))`+foreignKeys, tables)
	if err != nil {
		return copied, err
	}
	if err := c.runListed(`SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname)`+foreignKeys, tables); err != nil {
		return copied, err
	}
	for _, table := range tables {
		rows, err := c.copyTable(table)
		if err != nil {
			return copied, fmt.Errorf("copy %s: %w", table, err)
		}
		copied.Tables, copied.Rows = copied.Tables+1, copied.Rows+rows
	}
	if err := c.runAll(append([]string{`ANALYZE ` + all}, restore...)); err != nil {
		return copied, err
	}
	err = c.runListed(`SELECT format('SELECT setval(pg_get_serial_sequence(%L, %L), MAX(%2$I)) FROM %1$s', attrelid::regclass, attname)
		FROM pg_attribute WHERE attidentity <> '' AND attrelid::regclass::text = ANY ($1)`, tables)
	if err != nil {
		return copied, err
	}
	copied.Jobs, err = c.copyJobs()
	return copied, err
}

// runListed runs the statements that a query writes.
func (c copier) runListed(query string, args ...any) error {
	statements, err := list(c.to, single[string], query, args...)
	if err != nil {
		return err
	}
	return c.runAll(statements)
}

func (c copier) runAll(statements []string) error {
	for _, statement := range statements {
		if err := c.to.exec(statement); err != nil {
			return err
		}
	}
	return nil
}

// copyTable streams a table's rows, and then counts them on both sides.
func (c copier) copyTable(table string) (int, error) {
	rows, err := c.from.sql.QueryContext(c.from.uncancelled, `SELECT * FROM `+table)
	if err != nil {
		return 0, err
	}
	defer rows.Close()
	types, err := rows.ColumnTypes()
	if err != nil {
		return 0, err
	}
	names, values, targets := make([]string, len(types)), make([]any, len(types)), make([]any, len(types))
	for i, column := range types {
		names[i], targets[i] = column.Name(), &values[i]
	}
	next := pgx.CopyFromFunc(func() ([]any, error) {
		if !rows.Next() {
			return nil, rows.Err()
		}
		err := rows.Scan(targets...)
		for i, column := range types {
			values[i] = forPostgres(values[i], column)
		}
		return values, err
	})
	err = c.conn.Raw(func(driverConn any) error {
		_, err := driverConn.(*stdlib.Conn).Conn().CopyFrom(c.to.ctx, pgx.Identifier{table}, names, next)
		return err
	})
	if err != nil {
		return 0, err
	}

	want, err := scalar[int](c.from, `SELECT COUNT(*) FROM `+table)
	if err != nil {
		return 0, err
	}
	got, err := scalar[int](c.to, `SELECT COUNT(*) FROM `+table)
	if err == nil && got != want {
		err = fmt.Errorf("%d of %d rows arrived", got, want)
	}
	return got, err
}

func forPostgres(value any, column *sql.ColumnType) any {
	switch v := value.(type) {
	case int64:
		if column.DatabaseTypeName() == "BOOLEAN" {
			return v != 0
		}
	case []byte:
		if v == nil { // an empty BLOB, which must not become NULL
			return []byte{}
		}
	}
	return value
}

// copyJobs adds each unfinished job afresh, since River's tables differ between engines.
func (c copier) copyJobs() (n int, err error) {
	var kind, args, queue string
	var priority, maxAttempts int
	var uniqueKey []byte
	var uniqueStates sql.NullInt32
	err = c.from.each([]any{&kind, &args, &queue, &priority, &maxAttempts, &uniqueKey, &uniqueStates}, func() error {
		n++
		return c.to.exec(`INSERT INTO river_job (state, kind, args, queue, priority, max_attempts, unique_key, unique_states)
			VALUES ('available', $1, $2::text::jsonb, $3, $4, $5, $6, NULLIF($7::integer, 0)::bit(8))`, kind, args, queue, priority, maxAttempts, uniqueKey, uniqueStates)
	}, `SELECT kind, json(args), queue, priority, max_attempts, unique_key, unique_states FROM river_job WHERE finalized_at IS NULL ORDER BY id`)
	return n, err
}
