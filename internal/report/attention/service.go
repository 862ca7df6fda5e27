package attention

import (
	"context"

	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/report/kept"
	"hasp/internal/store"
)

// Service lists and snoozes what needs attention.
type Service struct {
	db      *store.DB
	tallies *kept.Cache[*tally]
}

// New returns a service over db.
func New(db *store.DB) *Service { return &Service{db, kept.New(tallyUp)} }

// Refresh counts again at the locations that have changed, so that no page has to.
func (s *Service) Refresh(ctx context.Context) error { return s.tallies.Refresh(ctx, s.db) }

// List answers a query about the location with that ULID or, given none, every location in scope.
func (s *Service) List(ctx context.Context, actor permission.Actor, location string, q Query) (*List, error) {
	return permission.Reading(ctx, s.db, actor, permission.Read, func(tx *store.Tx) (*List, error) {
		scope, err := tx.Narrow(actor.Scope, location)
		if err != nil {
			return nil, err
		}
		locations, err := tx.LocationRevisions(scope)
		if err != nil {
			return nil, err
		}
		survey, err := s.Survey(tx, scope, locations)
		if err != nil {
			return nil, err
		}
		return survey.List(tx, q)
	})
}

// Survey counts what needs attention at the locations of a scope, inside the caller's read.
func (s *Service) Survey(tx *store.Tx, scope domain.Scope, locations []store.LocationRevision) (*Survey, error) {
	tallies, err := s.tallies.Of(tx, locations)
	if err != nil {
		return nil, err
	}
	watched := map[domain.LocationID][]Item{}
	for _, watch := range watchers {
		items, err := watch(tx, scope)
		if err != nil {
			return nil, err
		}
		for _, item := range items {
			watched[item.Location.ID] = append(watched[item.Location.ID], item)
		}
	}
	for i, t := range tallies {
		if items := watched[t.at.ID]; len(items) > 0 {
			tallies[i] = t.with(items)
		}
	}
	return &Survey{tallies, tx.Now}, nil
}
