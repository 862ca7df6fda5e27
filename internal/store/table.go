package store

import (
	"database/sql"
	"database/sql/driver"
	"errors"
	"slices"
	"strconv"
	"strings"

	"hasp/internal/domain"
)

// field ties a column to the place that it is read into and written from.
type field struct {
	column string
	value  any
}

// row is the fields of one record.
type row []field

func (r row) values() []any {
	values := make([]any, len(r))
	for i := range r {
		values[i] = r[i].value
	}
	return values
}

func (r row) columns() []string {
	columns := make([]string, len(r))
	for i := range r {
		columns[i] = r[i].column
	}
	return columns
}

// only returns the fields of those columns.
func (r row) only(columns ...string) row {
	picked := make(row, len(columns))
	for i, column := range columns {
		picked[i] = r[slices.IndexFunc(r, func(f field) bool { return f.column == column })]
	}
	return picked
}

// without returns the fields of all other columns.
func (r row) without(columns ...string) row {
	return slices.DeleteFunc(slices.Clone(r), func(f field) bool { return slices.Contains(columns, f.column) })
}

// changedFrom returns the fields whose values differ from those of the same record before.
// Naming a column in an UPDATE rewrites every index that it is in, and a unit is in many.
func (r row) changedFrom(before row) (changed row, err error) {
	old := adapt(before.values())
	for i, value := range adapt(r.values()) {
		was, wasErr := driver.DefaultParameterConverter.ConvertValue(old[i])
		is, err := driver.DefaultParameterConverter.ConvertValue(value)
		if err := errors.Join(wasErr, err); err != nil {
			return nil, err
		}
		if was != is {
			changed = append(changed, field{r[i].column, is})
		}
	}
	return changed, nil
}

func (r row) insertInto(table string) string {
	columns, marks := make([]string, len(r)), make([]string, len(r))
	for i := range r {
		columns[i], marks[i] = r[i].column, "$"+strconv.Itoa(i+1)
	}
	return "INSERT INTO " + table + " (" + strings.Join(columns, ", ") + ") VALUES (" + strings.Join(marks, ", ") + ")"
}

// insert adds a row. If it has an id, the database chooses that and it is set.
func (tx *Tx) insert(table string, r row) error {
	at := slices.IndexFunc(r, func(f field) bool { return f.column == "id" })
	if at < 0 {
		return tx.insertWhole(table, r, "")
	}
	if p := tx.pileFor(table); p != nil {
		if err := tx.number(table, p, r[at].value.(sql.Scanner)); err != nil {
			return err
		}
		return tx.insertWhole(table, r, "")
	}
	rest := r.without("id")
	return tx.each([]any{r[at].value}, func() error { return nil }, rest.insertInto(table)+" RETURNING id", rest.values()...)
}

// upsert adds a row, or else replaces the one that has the same key.
func (tx *Tx) upsert(table string, r row, key ...string) error {
	return tx.insertWhole(table, r, r.replacing(key...))
}

func (r row) replacing(key ...string) string {
	var sets []string
	for _, f := range r.without(key...) {
		sets = append(sets, f.column+" = excluded."+f.column)
	}
	return " ON CONFLICT (" + strings.Join(key, ", ") + ") DO UPDATE SET " + strings.Join(sets, ", ")
}

// update writes some fields of the row with that id.
func update[T any](tx *Tx, table string, id domain.ID[T], r row) error {
	if len(r) == 0 {
		return nil
	}
	sets := make([]string, len(r))
	for i := range r {
		sets[i] = r[i].column + " = $" + strconv.Itoa(i+1)
	}
	return tx.exec("UPDATE "+table+" SET "+strings.Join(sets, ", ")+" WHERE id = $"+strconv.Itoa(len(r)+1), append(r.values(), id)...)
}

// table says where each part of a record is stored.
type table[T any] struct {
	name    string
	row     func(*T) row
	columns []string
}

func tableOf[T any](name string, fields func(*T) row) table[T] {
	return table[T]{name, fields, fields(new(T)).columns()}
}

// of returns the columns as a SELECT list for the table with that alias.
func (t table[T]) of(alias string) string {
	return alias + "." + strings.Join(t.columns, ", "+alias+".")
}

// selectAs returns a SELECT of whole records from the table with that alias.
func (t table[T]) selectAs(alias string) string {
	return "SELECT " + t.of(alias) + " FROM " + t.name + " " + alias
}

// fields returns what that list is scanned into.
func (t table[T]) fields(record *T) []any { return t.row(record).values() }

// insert adds a record, with any columns that are written but never read back.
func (t table[T]) insert(tx *Tx, record *T, more ...field) error {
	return tx.insert(t.name, append(t.row(record), more...))
}
