package units

import (
	"context"

	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// Overview is a page of locations with their counts, and the sum over all of them.
type Overview struct {
	Totals        domain.Counts
	LocationCount int
	Locations     []LocationCounts
}

// LocationCounts is one location with its units counted by outcome.
type LocationCounts struct {
	domain.Location
	Counts domain.Counts
}

// Overview counts the units of the location with that ULID or, given none, of every location in scope.
func (s *Service) Overview(ctx context.Context, actor permission.Actor, location string, page domain.Page) (Overview, error) {
	return permission.Reading(ctx, s.db, actor, permission.Read, func(tx *store.Tx) (o Overview, err error) {
		scope := actor.Scope
		if location != "" {
			only, err := tx.Location(scope, location)
			if err != nil {
				return o, err
			}
			scope.Limited, scope.Locations = true, []domain.LocationID{only.ID}
		}
		if o.Totals, err = tx.CountUnits(scope, domain.UnitFilter{}); err != nil {
			return o, err
		}
		if o.LocationCount, err = tx.CountLocations(scope); err != nil {
			return o, err
		}
		o.Locations, err = countEach(tx, scope, page)
		return o, err
	})
}

func countEach(tx *store.Tx, scope domain.Scope, page domain.Page) ([]LocationCounts, error) {
	locations, err := tx.Locations(scope, page)
	if err != nil {
		return nil, err
	}
	ids := make([]domain.LocationID, len(locations))
	for i, l := range locations {
		ids[i] = l.ID
	}
	counts, err := tx.CountsByLocation(ids)
	counted := make([]LocationCounts, len(locations))
	for i, l := range locations {
		counted[i] = LocationCounts{l, counts[l.ID]}
	}
	return counted, err
}
