package units

import (
	"cmp"
	"context"

	"hasp/internal/base/fault"
	"hasp/internal/base/text"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// Bounds keep a typed filter quick across the locations of a large company.
type Bounds struct {
	Scanned int // past this many units, it matches from the start of a name, as search does
	Hits    int // and a page then follows only this many of the names that it matches
}

var usualBounds = Bounds{Scanned: 20_000, Hits: 1_000}

// Query asks for a page of units. Its location and zone fill in the filter's ids.
type Query struct {
	Location store.Location // zero for every one in scope
	Zone     string         // a ULID
	Filter   store.UnitFilter
	Order    store.UnitOrder
	Page     store.Page
	Bounds   Bounds // zero for the usual ones
}

// List is a page of units, with the counts that its tabs show.
type List struct {
	Location store.Location // zero when the list spans locations
	Zones    []store.Zone
	Filter   store.UnitFilter
	Counts   store.Counts // under every filter but state and reason
	Units    []store.ListedUnit
}

// Cut reports whether the typed filter matches more than the list holds.
func (l List) Cut() bool { return l.Filter.MostHits > 0 }

// Total returns how many units there are on all of the list's pages.
func (l List) Total() int { return l.Counts.Matching(l.Filter) }

// List returns the stored decisions that a query asks for.
func (s *Service) List(ctx context.Context, actor permission.Actor, q Query) (List, error) {
	return permission.Reading(ctx, s.db, actor, permission.Read, func(tx *store.Tx) (list List, err error) {
		if list, err = q.Resolve(tx, actor.Scope); err != nil {
			return list, err
		}
		if list.Filter.ByPrefix {
			if list.Filter.MostHits, err = q.cutAt(tx.Searcher(actor.Scope)); err != nil {
				return list, err
			}
		}
		if list.Counts, err = tx.CountUnits(actor.Scope, list.Filter); err != nil || list.Total() == 0 {
			return list, err
		}
		list.Units, err = tx.ListUnits(actor.Scope, list.Filter, q.Order, q.Page)
		return list, err
	})
}

// cutAt returns the bound on hits if the typed filter passes it, and otherwise zero.
func (q Query) cutAt(s store.Searcher) (int, error) {
	most := cmp.Or(q.Bounds, usualBounds).Hits
	for _, prefix := range q.Filter.Prefixes() {
		if n, err := s.CountBeginning(prefix, most+1); err != nil || n > most {
			return most, err
		}
	}
	return 0, nil
}

// Resolve checks the query's location, looks up its zone, and returns a list with no units yet.
func (q Query) Resolve(tx *store.Tx, scope store.Scope) (list List, err error) {
	list.Filter = q.Filter
	if q.Zone != "" {
		zone, err := tx.Zone(scope, q.Zone)
		if err != nil {
			return list, err
		}
		list.Filter.Zone = zone.ID
	}
	if q.Location.ID == 0 {
		if text.Term(q.Filter.Search) != "" {
			var all store.Counts
			all, err = tx.CountUnits(scope, store.UnitFilter{})
			list.Filter.ByPrefix = all.Total() > cmp.Or(q.Bounds, usualBounds).Scanned
		}
		return list, err
	}
	if !scope.Includes(q.Location.CompanyID, q.Location.ID) {
		return list, fault.Missing("location")
	}
	list.Location, list.Filter.Location = q.Location, q.Location.ID
	list.Zones, err = tx.Zones(list.Location.ID)
	return list, err
}
