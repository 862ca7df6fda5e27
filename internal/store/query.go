package store

import (
	"strconv"
	"strings"

	"hasp/internal/domain"
)

// conditions builds a WHERE clause with numbered parameters.
type conditions struct {
	clauses []string
	args    []any
}

// within starts a WHERE clause that keeps a query inside a scope.
func within(scope domain.Scope, companyColumn, locationColumn string) *conditions {
	return withinNarrowed(scope, false, companyColumn, locationColumn)
}

// withinNarrowed is within for a query that may have a better index than the company's, which it then hides.
// A sum would hide it too, but PostgreSQL would expect almost no rows, and sort them all.
func withinNarrowed(scope domain.Scope, narrowed bool, companyColumn, locationColumn string) *conditions {
	c, company := &conditions{}, companyColumn+" = ?"
	if narrowed {
		company = "(" + company + ") IS TRUE"
	}
	if !scope.EveryCompany {
		c.add(company, int64(scope.Company))
	}
	if scope.Limited {
		oneOf(c, locationColumn, scope.Locations)
	}
	return c
}

// textArg is for a column that a partial index compares with a constant. Given a bare parameter, SQLite plans the statement again at every run.
const textArg = "CAST(? AS TEXT)"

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
func (c *conditions) limit(p domain.Page) string {
	if p.Size == 0 {
		return ""
	}
	return c.limitFrom(max(p.Number-1, 0)*p.Size, p.Size)
}

// limitFrom writes the size as a literal, because SQLite plans a statement again whenever a bound LIMIT is rebound.
// A first page has no OFFSET, since PostgreSQL takes a bound one for a tenth of the rows.
func (c *conditions) limitFrom(offset, size int) string {
	if offset == 0 {
		return " LIMIT " + strconv.Itoa(size)
	}
	return " LIMIT " + strconv.Itoa(size) + " OFFSET " + c.bind(offset)
}

// ifSet appends a condition on a value, unless that is its type's zero.
func ifSet[T comparable](c *conditions, clause string, value T) {
	var zero T
	if value != zero {
		c.add(clause, value)
	}
}
