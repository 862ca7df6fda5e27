package api

import (
	"net/url"
	"strconv"
	"strings"

	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/report/portfolio"
)

const (
	defaultPerPage = 15
	maxPerPage     = 100
	maxPage        = 10_000_000
)

// query reads a request's query string, and collects what is wrong with it.
type query struct {
	values   url.Values
	problems fault.Fields
}

func (c *call) query() *query {
	values, err := url.ParseQuery(c.URL.RawQuery)
	q := &query{values: values}
	if err != nil { // a filter that was dropped in silence would widen the answer
		q.problems.Add("query", "The query string is not properly escaped.")
	}
	return q
}

// filter returns a filter under any of its spellings, as filter[name] or bare, and the key that gave it.
func (q *query) filter(spellings ...string) (value, key string) {
	for _, name := range spellings {
		for _, candidate := range []string{"filter[" + name + "]", name} {
			for _, typed := range q.values[candidate] {
				switch sent := q.problems.Line(candidate, typed); {
				case sent == "":
				case value == "":
					value, key = sent, candidate
				case sent != value:
					q.problems.Add(candidate, "This disagrees with %s.", key)
				}
			}
		}
	}
	return value, key
}

// number returns a whole number in a range, or the fallback if it was left out.
func (q *query) number(name string, fallback, least, most int64) int64 {
	typed := q.values.Get(name)
	if typed == "" {
		return fallback
	}
	n, err := strconv.ParseInt(typed, 10, 64)
	if err != nil || n < least || n > most {
		q.problems.Add(name, "This must be a whole number from %d to %d.", least, most)
		return fallback
	}
	return n
}

// perPage gives the most that it can to a request for more.
func (q *query) perPage(fallback int64) int {
	return int(min(maxPerPage, q.number("per_page", fallback, 1, maxPage)))
}

// location returns the location that the filters name, if any. Call it last: it also returns the query's problems.
func (q *query) location() (domain.LocationRef, error) {
	id, key := q.filter("location", "location_id")
	code, _ := q.filter(locationCodeField...)
	if id != "" && code != "" {
		q.problems.Add(key, "Filter by the location's id or its code, not both.")
	}
	return domain.LocationRef{ULID: strings.ToUpper(id), Code: code}, q.problems.Err()
}

// list returns the page and location of a list. Like location, call it last.
func (q *query) list(scope domain.Scope) (portfolio.Query, error) {
	page := domain.Page{Number: int(q.number("page", 1, 1, maxPage)), Size: q.perPage(defaultPerPage)}
	at, err := q.location()
	return portfolio.Query{Scope: scope, Location: at, Page: page}, err
}
