package api

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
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
	read     map[string]bool // the keys that the route knows
	warnings []string
	// hopeless says that nothing can match, so the answer has no rows.
	hopeless bool
}

func (c *call) query() *query {
	values, err := url.ParseQuery(c.URL.RawQuery)
	q := &query{values: values, read: map[string]bool{}}
	if err != nil { // a filter that was dropped in silence would widen the answer
		q.problems.Add("query", "The query string is not properly escaped.")
	}
	return q
}

// filter returns a filter under any of its spellings, as filter[name] or bare, and the key that gave it.
func (q *query) filter(spellings ...string) (value, key string) {
	for _, name := range spellings {
		for _, candidate := range []string{"filter[" + name + "]", name} {
			q.read[candidate] = true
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

// identifier is filter for a value that picks out one person. Sent blank it matches nobody, where another filter would match all.
func (q *query) identifier(spellings ...string) (value, key string) {
	value, key = q.filter(spellings...)
	for _, name := range spellings {
		if value == "" && (q.values.Has(name) || q.values.Has("filter["+name+"]")) {
			q.matchNothing("The filter on " + name + " is blank, so nothing matches.")
		}
	}
	return value, key
}

func (q *query) matchNothing(why string) { q.hopeless, q.warnings = true, append(q.warnings, why) }

// finish names the keys that nothing read, and returns the query's problems. A filter among them must not look like a match.
func (q *query) finish() error {
	for _, key := range slices.Sorted(maps.Keys(q.values)) {
		switch short := fmt.Sprintf("%.*s", maxNamed, key); {
		case q.read[key]:
		case key == "filter" || strings.HasPrefix(key, "filter["):
			q.matchNothing("There is no filter " + short + ", so nothing matches.")
		default:
			q.warnings = append(q.warnings, "Ignored the unknown parameter "+short+".")
		}
	}
	q.warnings = q.warnings[:min(len(q.warnings), maxNamed)]
	return q.problems.Err()
}

// number returns a whole number in a range, or the fallback if it was left out.
func (q *query) number(name string, fallback, least, most int64) int64 {
	q.read[name] = true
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
	return domain.LocationRef{ULID: strings.ToUpper(id), Code: code}, q.finish()
}

// listed answers with the page of a list that the query asks for. Read the list's own filters first.
func listed[Row, Data any](c *call, q *query, message string, fetch func(portfolio.Query) (portfolio.List[Row], error), shape func(Row) Data) (reply, error) {
	page := domain.Page{Number: int(q.number("page", 1, 1, maxPage)), Size: q.perPage(defaultPerPage)}
	at, err := q.location()
	var list portfolio.List[Row]
	if err == nil && !q.hopeless {
		list, err = fetch(portfolio.Query{Scope: c.bearer.Reach, Location: at, Page: page})
	}
	rows := make([]Data, len(list.Rows)) // never null
	for i := range rows {
		rows[i] = shape(list.Rows[i])
	}
	r := ok(message, rows)
	r.Meta.Pagination = &pagination{page.Number, page.Size, list.Total, max(1, (list.Total+page.Size-1)/page.Size)}
	r.Meta.Warnings = q.warnings
	return r, err
}
