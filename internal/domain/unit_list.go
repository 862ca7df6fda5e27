package domain

import (
	"slices"
	"time"

	"hasp/internal/base/civil"
	"hasp/internal/base/text"
	"hasp/internal/domain/access"
	"hasp/internal/domain/fact"
)

// UnitFilter narrows a list of units. Its zero fields do not narrow it.
type UnitFilter struct {
	Location LocationID
	State    fact.Value[access.State] // StateNone is a filter too
	Reason   access.Reason
	Zone     ZoneID
	Size     string
	Source   SourceType
	Tenant   TenantID
	Search   string // every word must be in the unit's name or its tenant's details
	ByPrefix bool   // Search must also begin a search term, which spares reading every unit of a large company
	MaxHits  int    // with ByPrefix, how many of those terms are followed; zero for all
	Archived bool   // archived units in place of the others
}

// UnitOrder is a way to sort a list of units. The zero UnitOrder is natural name order.
type UnitOrder string

// The orders, named as in the list's URL.
const (
	ByName            UnitOrder = "name"
	ByNameDesc        UnitOrder = "-name"
	ByBalance         UnitOrder = "balance"
	ByBalanceDesc     UnitOrder = "-balance"
	ByPaidThrough     UnitOrder = "paid_through"
	ByPaidThroughDesc UnitOrder = "-paid_through"
	BySaleDate        UnitOrder = "sale_date"
	BySaleDateDesc    UnitOrder = "-sale_date"
	ByLastOpened      UnitOrder = "last_opened"
	ByLastOpenedDesc  UnitOrder = "-last_opened"
)

// ListedUnit is a unit with what lists and pages show beside it.
type ListedUnit struct {
	Unit
	Place        Place
	ZoneName     string
	SaleDate     civil.Date // of its auction
	LockSerial   string
	Tenant       Tenant    // its ULID, external id and Person; zero if it has none
	LastSyncedAt time.Time // when its source last confirmed the facts, changed or not
}

// Counts is how many units have each outcome.
type Counts [access.OutcomeCount]int

// Total returns the number of units.
func (c Counts) Total() int { return c.sum(func(access.Outcome) bool { return true }) }

// State returns the number of units in a state.
func (c Counts) State(state access.State) int {
	return c.sum(func(o access.Outcome) bool { return o.State() == state })
}

// Matching returns the number of units that have the filter's state and reason.
func (c Counts) Matching(f UnitFilter) int { return c.sum(f.Admits) }

// Admits reports whether an outcome has the filter's state and reason.
func (f UnitFilter) Admits(o access.Outcome) bool {
	return o.State() == f.State.Or(o.State()) && (f.Reason == access.ReasonNone || o.Reason() == f.Reason)
}

func (c Counts) sum(include func(access.Outcome) bool) (total int) {
	for o, n := range c {
		if include(access.Outcome(o)) {
			total += n
		}
	}
	return total
}

// Prefixes returns what a search term may begin with under ByPrefix: the text, or the text read as the end of a phone.
func (f UnitFilter) Prefixes() []string {
	return []string{text.Term(f.Search), text.PhoneTerm(f.Search)}
}

// Valid reports whether o is one of the orders.
func (o UnitOrder) Valid() bool {
	return slices.Contains([]UnitOrder{"", ByName, ByNameDesc, ByBalance, ByBalanceDesc, ByPaidThrough, ByPaidThroughDesc, ByLastOpened, ByLastOpenedDesc, BySaleDate, BySaleDateDesc}, o)
}

// Page picks a run of rows from a list. Number starts at 1.
type Page struct{ Number, Size int }

// Bounds returns where the page begins and ends in a list of that length.
func (p Page) Bounds(length int) (from, to int) {
	if p.Size == 0 {
		return 0, length
	}
	from = min(max(p.Number-1, 0)*p.Size, length)
	return from, min(from+p.Size, length)
}
