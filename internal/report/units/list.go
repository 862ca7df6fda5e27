package units

import (
	"cmp"
	"context"

	"hasp/internal/base/fault"
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// Bounds keep a typed filter quick across the locations of a large company.
type Bounds struct {
	Scanned int // past this many units, it matches from the start of a name, as search does
	Hits    int // and a page then follows only this many of the names that it matches
}

var defaultBounds = Bounds{Scanned: 20_000, Hits: 1_000}

// Query asks for a page of units. Its location and zone fill in the filter's ids.
type Query struct {
	Location domain.Location // zero for every one in scope
	Zone     string          // a ULID
	Filter   domain.UnitFilter
	Order    domain.UnitOrder
	Page     domain.Page
	Bounds   Bounds // zero for the usual ones
}

// List is a page of units, with the counts that its tabs show.
type List struct {
	Location domain.Location // zero when the list spans locations
	Zones    []domain.Zone
	Sizes    []string
	Filter   domain.UnitFilter
	Counts   domain.Counts // under every filter but state and reason
	Units    []domain.ListedUnit
}

// Cut reports whether the typed filter matches more than the list holds.
func (l List) Cut() bool { return l.Filter.MaxHits > 0 }

// Total returns how many units there are on all of the list's pages.
func (l List) Total() int { return l.Counts.Matching(l.Filter) }

// List returns the stored decisions that a query asks for.
func (s *Service) List(ctx context.Context, actor permission.Actor, q Query) (List, error) {
	return permission.Reading(ctx, s.db, actor, permission.Read, func(tx *store.Tx) (list List, err error) {
		if list, err = q.resolve(tx, actor.Scope); err != nil {
			return list, err
		}
		if list.Filter.ByPrefix {
			if list.Filter.MaxHits, err = q.cutAt(tx.Searcher(actor.Scope)); err != nil {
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
	most := cmp.Or(q.Bounds, defaultBounds).Hits
	for _, prefix := range q.Filter.Prefixes() {
		if n, err := s.CountBeginning(prefix, most+1); err != nil || n > most {
			return most, err
		}
	}
	return 0, nil
}

// Filter returns the filter that a query comes to, for an export.
func (s *Service) Filter(ctx context.Context, actor permission.Actor, q Query) (domain.UnitFilter, error) {
	list, err := store.Reading(ctx, s.db, func(tx *store.Tx) (List, error) { return q.resolve(tx, actor.Scope) })
	return list.Filter, err
}

// resolve checks the query's location, looks up its zone, and returns a list with no units yet.
func (q Query) resolve(tx *store.Tx, scope domain.Scope) (list List, err error) {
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
			var all domain.Counts
			all, err = tx.CountUnits(scope, domain.UnitFilter{})
			list.Filter.ByPrefix = all.Total() > cmp.Or(q.Bounds, defaultBounds).Scanned
		}
		return list, err
	}
	if !scope.Includes(q.Location.CompanyID, q.Location.ID) {
		return list, fault.Missing("location")
	}
	list.Location, list.Filter.Location = q.Location, q.Location.ID
	if list.Sizes, err = tx.Sizes(list.Location.ID); err != nil {
		return list, err
	}
	list.Zones, err = tx.Zones(list.Location.ID)
	return list, err
}

const maxVacanciesOffered = 200

// Vacancies returns the first of a location's empty standalone units, to choose among for a transfer.
func (s *Service) Vacancies(ctx context.Context, actor permission.Actor, location domain.LocationID) ([]domain.ListedUnit, error) {
	return permission.Reading(ctx, s.db, actor, permission.Manage, func(tx *store.Tx) ([]domain.ListedUnit, error) {
		return tx.UnitsToLet(actor.Scope, location, maxVacanciesOffered)
	})
}
