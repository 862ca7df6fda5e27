package store

import (
	"database/sql"
	"database/sql/driver"
	"slices"
	"strconv"
	"strings"
)

// gatheredTables are those that one write can give thousands of rows. Each refers only to those before it.
var gatheredTables = []string{
	"locks", "tenants", "units", "tenancies", "search_terms", "unit_observations", "ledger_entries", "unit_history", "events", "key_changes",
}

// rowsPerInsert are few, so that each statement is prepared once and used often.
var rowsPerInsert = []int{64, 8, 1}

const (
	fewRows     = 16   // below this, gathering costs more statements than it saves
	maxGathered = 2048 // rows in hand
	maxReserved = 1024 // ids at a time
)

// gathering is the rows that a transaction has been given, and has yet to insert.
type gathering struct {
	piles    []pile // one for each of gatheredTables
	rows     int
	expected int
}

type pile struct {
	columns    []string
	onConflict string
	values     []any   // row after row
	ids        []int64 // reserved, and not yet used
}

// Gather runs fn, which is about to write about that many records, and inserts its rows many to a statement. They
// get their ids at once, and are sent before any other statement, so fn can tell only by when a failure is reported.
func (tx *Tx) Gather(expected int, fn func() error) error {
	if tx.gathering != nil || expected < fewRows {
		return fn()
	}
	tx.gathering = &gathering{piles: make([]pile, len(gatheredTables)), expected: expected}
	defer func() { tx.gathering = nil }()
	if err := fn(); err != nil {
		return err
	}
	return tx.sendGathered()
}

// pileFor returns nil unless a table's rows are being gathered.
func (tx *Tx) pileFor(table string) *pile {
	if tx.gathering != nil {
		if at := slices.Index(gatheredTables, table); at >= 0 {
			return &tx.gathering.piles[at]
		}
	}
	return nil
}

// insertWhole adds a row with just the values that it has.
func (tx *Tx) insertWhole(table string, r row, onConflict string) error {
	p := tx.pileFor(table)
	if p == nil {
		return tx.exec(r.insertInto(table)+onConflict, r.values()...)
	}
	alike := p.onConflict == onConflict && slices.EqualFunc(p.columns, r, func(column string, f field) bool { return column == f.column })
	if !alike && len(p.values) > 0 || tx.gathering.rows >= maxGathered {
		if err := tx.sendGathered(); err != nil {
			return err
		}
	}
	if !alike {
		p.columns, p.onConflict = r.columns(), onConflict
	}
	for _, value := range adapt(r.values()) {
		copied, err := driver.DefaultParameterConverter.ConvertValue(value) // the record may change before it is sent
		if err != nil {
			return err
		}
		p.values = append(p.values, copied)
	}
	tx.gathering.rows++
	return nil
}

// number gives a row that is being gathered its id.
func (tx *Tx) number(table string, p *pile, id sql.Scanner) (err error) {
	if len(p.ids) == 0 {
		if p.ids, err = tx.reserveIDs(table, min(tx.gathering.expected, maxReserved)); err != nil {
			return err
		}
	}
	next := p.ids[0]
	p.ids = p.ids[1:]
	return id.Scan(next)
}

// reserveIDs returns rising ids for new rows. Until it has used them, the caller must add no other row to the table.
func (tx *Tx) reserveIDs(table string, n int) ([]int64, error) {
	if tx.db.Shared() {
		return list(tx, single[int64], `SELECT nextval((SELECT pg_get_serial_sequence($1, 'id')::regclass)) FROM generate_series(1, $2::int) ORDER BY 1`, table, n)
	}
	last, err := scalar[int64](tx, `SELECT COALESCE(MAX(id), 0) FROM `+table)
	ids := make([]int64, n)
	for i := range ids {
		ids[i] = last + 1 + int64(i)
	}
	return ids, err
}

func (tx *Tx) sendGathered() error {
	if tx.gathering == nil || tx.gathering.rows == 0 {
		return nil
	}
	tx.gathering.rows = 0
	for i, table := range gatheredTables {
		p := &tx.gathering.piles[i]
		rest := p.values
		for _, rows := range rowsPerInsert {
			size := rows * len(p.columns)
			if len(rest) == 0 || len(rest) < size {
				continue
			}
			for query := p.statement(table, rows, tx.db.Shared()); len(rest) >= size; rest = rest[size:] {
				if err := tx.exec(query, rest[:size]...); err != nil {
					return err
				}
			}
		}
		p.values = p.values[:0]
	}
	return nil
}

// statement numbers its parameters only for PostgreSQL, since SQLite looks each number up in a list of them all.
func (p *pile) statement(table string, rows int, numbered bool) string {
	tuples, marks := make([]string, rows), slices.Repeat([]string{"?"}, len(p.columns))
	for i := range tuples {
		for column := 0; numbered && column < len(marks); column++ {
			marks[column] = "$" + strconv.Itoa(i*len(marks)+column+1)
		}
		tuples[i] = "(" + strings.Join(marks, ", ") + ")"
	}
	return "INSERT INTO " + table + " (" + strings.Join(p.columns, ", ") + ") VALUES " + strings.Join(tuples, ", ") + p.onConflict
}
