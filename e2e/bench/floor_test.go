package bench

import (
	"database/sql"
	"path/filepath"
	"slices"
	"strings"

	"hasp/internal/store"
)

// floor is bare prepared SQL on an estate's own file, with the store's settings.
type floor struct {
	*estate
	db *sql.DB
}

func (e *estate) floor() floor {
	db, err := sql.Open("sqlite", "file:"+filepath.Join(e.Config.DataDir, store.FileName)+
		"?_txlock=immediate&_pragma=busy_timeout(30000)&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)&_pragma=foreign_keys(1)&_pragma=cache_size(-12000)&_pragma=temp_store(MEMORY)")
	must(e.b, err)
	db.SetMaxOpenConns(4)
	db.SetMaxIdleConns(4)
	e.b.Cleanup(func() { db.Close() })
	return floor{e, db}
}

func (f floor) prepare(query string) *sql.Stmt {
	statement, err := f.db.Prepare(query)
	must(f.b, err)
	return statement
}

func (f floor) exec(query string) {
	_, err := f.db.Exec(query)
	must(f.b, err)
}

// scan hands each row to fn as the driver gives it, in one reused slice, and returns the columns' names.
func scan(statement *sql.Stmt, fn func(row []any), args ...any) ([]string, error) {
	rows, err := statement.Query(args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	columns, err := rows.Columns()
	row, targets := make([]any, len(columns)), make([]any, len(columns))
	for i := range row {
		targets[i] = &row[i]
	}
	for err == nil && rows.Next() {
		if err = rows.Scan(targets...); err == nil {
			fn(row)
		}
	}
	if err != nil {
		return nil, err
	}
	return columns, rows.Err()
}

func (f floor) readAll(statements ...*sql.Stmt) {
	for _, statement := range statements {
		_, err := scan(statement, func([]any) {}, f.locations[0].ID)
		must(f.b, err)
	}
}

// rowSet is a copy of some rows, to be written again.
type rowSet struct {
	columns []string
	rows    [][]any
}

func (f floor) copyOf(query string, args ...any) (set rowSet) {
	var err error
	set.columns, err = scan(f.prepare(query), func(row []any) { set.rows = append(set.rows, slices.Clone(row)) }, args...)
	must(f.b, err)
	return set
}

func (s rowSet) insertInto(table string) string {
	return "INSERT INTO " + table + " (" + strings.Join(s.columns, ", ") + ") VALUES (?" + strings.Repeat(", ?", len(s.columns)-1) + ")"
}

// differingColumns returns the columns in which two copies of the same rows differ.
func differingColumns(a, b rowSet) (differing []int) {
	for column := range a.columns {
		for i := range a.rows {
			if a.rows[i][column] != b.rows[i][column] {
				differing = append(differing, column)
				break
			}
		}
	}
	return differing
}
