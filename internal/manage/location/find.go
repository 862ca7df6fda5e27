package location

import (
	"context"
	"slices"
	"strings"

	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// Location returns the location with that ULID, if the actor may see it.
func (s *Service) Location(ctx context.Context, actor permission.Actor, ulid string) (domain.Location, error) {
	return permission.Reading(ctx, s.db, actor, permission.Read, func(tx *store.Tx) (domain.Location, error) { return tx.Location(actor.Scope, ulid) })
}

// Locations returns a page of the locations that the actor may see, and how many there are in all.
func (s *Service) Locations(ctx context.Context, actor permission.Actor, page domain.Page) (locations []domain.Location, total int, err error) {
	locations, err = permission.Reading(ctx, s.db, actor, permission.Read, func(tx *store.Tx) (_ []domain.Location, err error) {
		if total, err = tx.CountLocations(actor.Scope); err != nil {
			return nil, err
		}
		return tx.Locations(actor.Scope, page)
	})
	return locations, total, err
}

// LocationNames returns the actor's locations whose name or company holds every word of the query.
func (s *Service) LocationNames(ctx context.Context, actor permission.Actor, query string) ([]domain.LocationName, error) {
	names, err := permission.Reading(ctx, s.db, actor, permission.Read, func(tx *store.Tx) ([]domain.LocationName, error) { return tx.LocationNames(actor.Scope) })
	words := text.Words(query)
	if len(words) == 0 {
		return names, err
	}
	return slices.DeleteFunc(names, func(l domain.LocationName) bool {
		searched := text.Fold(l.Name)
		if actor.Scope.EveryCompany {
			searched += " " + text.Fold(l.CompanyName)
		}
		return slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(searched, word) })
	}), err
}

// FindLocation returns the location in scope with that name or ULID, or the only one if none is named. It is for commands.
func (s *Service) FindLocation(ctx context.Context, scope domain.Scope, name string) (domain.Location, error) {
	found, err := store.Reading(ctx, s.db, func(tx *store.Tx) ([]domain.Location, error) {
		if name == "" {
			return tx.Locations(scope, domain.Page{Size: 2})
		}
		return tx.LocationsNamed(scope, name)
	})
	if err != nil {
		return domain.Location{}, err
	}
	return only(found, "location", name)
}
