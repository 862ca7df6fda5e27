// Package units lists units, and says why one is as it is.
package units

import (
	"context"
	"slices"
	"time"

	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/domain/fact"
	"hasp/internal/domain/forecast"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// Detail is everything about one unit, apart from its history.
type Detail struct {
	domain.ListedUnit
	Household     domain.Household
	Answer        domain.Answer
	Now           time.Time
	EditableFacts fact.Kinds        // the facts that staff may edit
	Overrides     []domain.Override // the one in force, and then those under it
	Without       access.Outcome    // what it would be without that override
	Trace         access.Trace
	Forecast      forecast.Forecast
	Zones         []domain.Zone // all of the location's
	EntryPoints   []domain.EntryPoint
}

// Overridden reports whether an override is in force.
func (d *Detail) Overridden() bool { return d.Override.InForce(d.Now) }

// Owner returns who keeps the fact that decides an outcome. That is staff where the unit's PMS cannot give it.
func (d *Detail) Owner(o access.Outcome) domain.SourceType {
	return d.Household.Owner(&d.Unit, o)
}

// Detail returns the unit with that ULID.
func (s *Service) Detail(ctx context.Context, actor permission.Actor, ulid string) (*Detail, error) {
	return permission.Reading(ctx, s.db, actor, permission.Read, func(tx *store.Tx) (*Detail, error) { return loadDetail(tx, actor.Scope, ulid) })
}

// DetailIn is Detail for a token, whose right to read the caller has checked.
func (s *Service) DetailIn(ctx context.Context, scope domain.Scope, ulid string) (*Detail, error) {
	return store.Reading(ctx, s.db, func(tx *store.Tx) (*Detail, error) { return loadDetail(tx, scope, ulid) })
}

func loadDetail(tx *store.Tx, scope domain.Scope, ulid string) (d *Detail, err error) {
	d = &Detail{Now: tx.Now}
	if d.ListedUnit, err = tx.ListedUnit(scope, ulid); err != nil {
		return nil, err
	}
	if d.Household, err = tx.HouseholdOf(d.Unit); err != nil {
		return nil, err
	}
	if d.Answer, err = d.Household.Answer(tx.Account, tx.Now); err != nil {
		return nil, err
	}
	d.EditableFacts = d.Household.Location.EditableFacts(d.Source.Type)
	d.Trace, d.Forecast = d.Household.Trace(tx.Now), d.Household.Forecast(tx.Now)
	if d.Overridden() {
		d.Without = d.Household.WithoutOverride(tx.Now)
		if d.Overrides, err = tx.OverridesOn(d.ID); err != nil {
			return nil, err
		}
	}
	if d.Zones, err = tx.Zones(d.LocationID); err != nil {
		return nil, err
	}
	padlocked, err := tx.Overlocked(d.ID)
	if err != nil {
		return nil, err
	}
	d.Answer.AtTheDoor(padlocked, d.Zones, tx.Now.In(d.Place.Zone))
	d.EntryPoints, err = tx.EntryPoints(d.LocationID)
	d.EntryPoints = slices.DeleteFunc(d.EntryPoints, func(e domain.EntryPoint) bool { return !slices.Contains(e.Zones, d.ZoneID) })
	return d, err
}

// History returns a page of a unit's history, newest first. The unit's version is the number of entries.
func (s *Service) History(ctx context.Context, d *Detail, page domain.Page) ([]domain.HistoryEntry, error) {
	return store.Reading(ctx, s.db, func(tx *store.Tx) ([]domain.HistoryEntry, error) {
		return tx.History(d.ID, d.Version-int64((page.Number-1)*page.Size), page.Size)
	})
}

// Service reads units on behalf of an actor.
type Service struct{ db *store.DB }

// New returns a service over db.
func New(db *store.DB) *Service { return &Service{db} }
