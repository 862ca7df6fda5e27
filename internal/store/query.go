package store

import (
	"slices"
	"strconv"
	"strings"
)

// Scope is what a caller may see. The zero Scope sees nothing.
type Scope struct {
	Company      CompanyID
	EveryCompany bool
	Limited      bool // to Locations, which may be empty
	Locations    []LocationID
}

// Everything is the scope of Hasp's own workers and commands.
var Everything = Scope{EveryCompany: true}

// Includes reports whether the caller may see a location.
func (s Scope) Includes(company CompanyID, location LocationID) bool {
	return (s.EveryCompany || s.Company == company) && (!s.Limited || slices.Contains(s.Locations, location))
}

// Page picks a run of rows from a list. Number starts at 1.
type Page struct{ Number, Size int }

// conditions builds a WHERE clause with numbered parameters.
type conditions struct {
	clauses []string
	args    []any
}

// within starts a WHERE clause that keeps a query inside a scope.
func within(scope Scope, companyColumn, locationColumn string) *conditions {
	c := &conditions{}
	if !scope.EveryCompany {
		c.add(companyColumn+" = ?", int64(scope.Company))
	}
	if scope.Limited {
		oneOf(c, locationColumn, scope.Locations)
	}
	return c
}

// add appends a condition, in which each ? stands for the next argument.
func (c *conditions) add(clause string, args ...any) *conditions {
	for _, arg := range args {
		clause = strings.Replace(clause, "?", c.bind(arg), 1)
	}
	c.clauses = append(c.clauses, clause)
	return c
}

// bind adds an argument and returns its placeholder.
func (c *conditions) bind(arg any) string {
	c.args = append(c.args, arg)
	return "$" + strconv.Itoa(len(c.args))
}

// oneOf appends "column is one of these values". With none, nothing matches.
func oneOf[T any](c *conditions, column string, values []T) {
	if len(values) == 0 {
		c.add("FALSE")
		return
	}
	marks := make([]string, len(values))
	for i, v := range values {
		marks[i] = c.bind(v)
	}
	c.clauses = append(c.clauses, column+" IN ("+strings.Join(marks, ", ")+")")
}

func (c *conditions) where() string {
	if len(c.clauses) == 0 {
		return ""
	}
	return " WHERE " + strings.Join(c.clauses, " AND ")
}

// limit returns the LIMIT clause of a page. The zero Page is every row.
func (c *conditions) limit(p Page) string {
	if p.Size == 0 {
		return ""
	}
	return c.limitFrom(max(p.Number-1, 0)*p.Size, p.Size)
}

// limitFrom writes the size as a literal, because SQLite plans a statement again whenever a bound LIMIT is rebound.
func (c *conditions) limitFrom(offset, size int) string {
	return " LIMIT " + strconv.Itoa(size) + " OFFSET " + c.bind(offset)
}

// columns is a table's column names, in the order of its row type's fields.
type columns []string

func columnsOf(names string) columns { return strings.Fields(names) }

// of returns the columns as a SELECT list for the table with that alias.
func (cols columns) of(alias string) string {
	return alias + "." + strings.Join(cols, ", "+alias+".")
}

func (cols columns) insertInto(table string) string {
	marks := make([]string, len(cols))
	for i := range cols {
		marks[i] = "$" + strconv.Itoa(i+1)
	}
	return "INSERT INTO " + table + " (" + strings.Join(cols, ", ") + ") VALUES (" + strings.Join(marks, ", ") + ")"
}

// updateIn returns an UPDATE of one row, whose id is the last argument.
func (cols columns) updateIn(table string) string {
	sets := make([]string, len(cols))
	for i, name := range cols {
		sets[i] = name + " = $" + strconv.Itoa(i+1)
	}
	return "UPDATE " + table + " SET " + strings.Join(sets, ", ") + " WHERE id = $" + strconv.Itoa(len(cols)+1)
}

// insert adds a row and sets its id.
func insert[T any](tx *Tx, id *ID[T], statement string, args ...any) (err error) {
	*id, err = scalar[ID[T]](tx, statement+" RETURNING id", args...)
	return err
}

// ifSet appends a condition on a value, unless that is its type's zero.
func ifSet[T comparable](c *conditions, clause string, value T) {
	var zero T
	if value != zero {
		c.add(clause, value)
	}
}
