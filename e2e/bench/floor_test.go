package bench

import (
	"database/sql"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"hasp/internal/store"
)

// floor is bare prepared SQL on an estate's own file, with the store's settings.
type floor struct {
	*estate
	db *sql.DB
}

func (e *estate) floor() floor { return e.floorOn(filepath.Join(e.Config.DataDir, store.FileName)) }

func (e *estate) floorOn(file string) floor {
	db, err := sql.Open("sqlite", "file:"+file+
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

// writeFloor runs some work, and then times its writes made again on an earlier copy of the file, in one
// transaction: the rows that it added, and the columns that it changed in units.
func (e *estate) writeFloor(work func()) time.Duration {
	file := filepath.Join(e.b.TempDir(), store.FileName)
	must(e.b, store.CopySQLite(e.b.Context(), filepath.Join(e.Config.DataDir, store.FileName), file))
	work()

	f := e.floorOn(file)
	f.db.SetMaxOpenConns(1) // which keeps the attachment
	f.exec(`ATTACH '` + filepath.Join(e.Config.DataDir, store.FileName) + `' AS later`)
	type write struct {
		statement *sql.Stmt
		rows      [][]any
	}
	var writes []write
	for _, name := range f.copyOf(`SELECT name FROM main.sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%' AND name NOT LIKE 'river%' ORDER BY rowid`).rows {
		table := name[0].(string)
		added := `SELECT * FROM later.` + table + ` EXCEPT SELECT * FROM main.` + table
		if table == "units" {
			added = `SELECT * FROM later.units WHERE id NOT IN (SELECT id FROM main.units)`
		}
		set := f.copyOf(added)
		writes = append(writes, write{f.prepare(strings.Replace(set.insertInto("main."+table), "INSERT", "INSERT OR IGNORE", 1)), set.rows})
	}
	before, after := f.copyOf(`SELECT * FROM main.units ORDER BY id`), f.copyOf(`SELECT * FROM later.units ORDER BY id`)
	if changed := differingColumns(before, after); len(changed) > 0 {
		var sets []string
		for _, column := range changed {
			sets = append(sets, before.columns[column]+" = ?")
		}
		for i, row := range after.rows[:len(before.rows)] {
			before.rows[i] = nil
			for _, column := range append(changed, 0) {
				before.rows[i] = append(before.rows[i], row[column])
			}
		}
		writes = append(writes, write{f.prepare("UPDATE main.units SET " + strings.Join(sets, ", ") + " WHERE id = ?"), before.rows})
	}
	f.exec(`DETACH later`)

	return timed(func() {
		tx, err := f.db.Begin()
		must(e.b, err)
		for _, w := range writes {
			statement := tx.Stmt(w.statement)
			for _, row := range w.rows {
				_, err := statement.Exec(row...)
				must(e.b, err)
			}
		}
		must(e.b, tx.Commit())
	})
}
