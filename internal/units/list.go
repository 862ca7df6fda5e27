package units

import (
	"context"

	"hasp/internal/auth"
	"hasp/internal/store"
	"hasp/internal/text"
)

// Past this many units, a filter across locations matches from the start of a name, as search does.
const mostUnitsScanned = 20_000

// Query asks for a page of units. Location and Zone are ULIDs, and fill in the filter's ids.
type Query struct {
	Location, Zone string
	Filter         store.UnitFilter
	Order          store.UnitOrder
	Page           store.Page
}

// List is a page of units, with the counts that its tabs show.
type List struct {
	Location store.Location // zero when the list spans locations
	Zones    []store.Zone
	Filter   store.UnitFilter
	Counts   store.Counts // under every filter but state and reason
	Units    []store.ListedUnit
}

// Total returns how many units there are on all of the list's pages.
func (l List) Total() int { return l.Counts.Matching(l.Filter) }

// List returns the stored decisions that a query asks for.
func (s *Service) List(ctx context.Context, actor auth.Actor, q Query) (List, error) {
	if err := actor.Require(auth.Read); err != nil {
		return List{}, err
	}
	return store.Reading(ctx, s.db, func(tx *store.Tx) (list List, err error) {
		if list, err = q.Resolve(tx, actor.Scope); err != nil {
			return list, err
		}
		if list.Counts, err = tx.CountUnits(actor.Scope, list.Filter); err != nil || list.Total() == 0 {
			return list, err
		}
		list.Units, err = tx.ListUnits(actor.Scope, list.Filter, q.Order, q.Page)
		return list, err
	})
}

// Resolve looks up the query's location and zone, and returns a list with no units yet.
func (q Query) Resolve(tx *store.Tx, scope store.Scope) (list List, err error) {
	list.Filter = q.Filter
	if q.Zone != "" {
		zone, err := tx.Zone(scope, q.Zone)
		if err != nil {
			return list, err
		}
		list.Filter.Zone = zone.ID
	}
	if q.Location == "" {
		if text.Term(q.Filter.Search) != "" && !scope.EveryCompany && !scope.Limited {
			var all store.Counts
			all, err = tx.CountUnits(scope, store.UnitFilter{})
			list.Filter.ByPrefix = all.Total() > mostUnitsScanned
		}
		return list, err
	}
	if list.Location, err = tx.Location(scope, q.Location); err != nil {
		return list, err
	}
	list.Filter.Location = list.Location.ID
	list.Zones, err = tx.Zones(list.Location.ID)
	return list, err
}
