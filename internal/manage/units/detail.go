package units

import (
	"context"
	"slices"
	"time"

	"hasp/internal/apply"
	"hasp/internal/domain/access"
	"hasp/internal/domain/fact"
	"hasp/internal/explain"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// Detail is everything about one unit, apart from its history.
type Detail struct {
	store.ListedUnit
	Household   Household
	Answer      explain.Answer
	Now         time.Time
	KeptByHand  fact.Kinds     // the facts that staff may edit
	Ruling      store.Override // the override in force, if there is one
	Zones       []store.Zone   // all of the location's
	EntryPoints []store.EntryPoint
}

// Overridden reports whether an override is in force.
func (d *Detail) Overridden() bool { return d.Override.InForce(d.Now) }

// Keeper returns who keeps the fact that decides an outcome. That is staff where the unit's PMS cannot give it.
func (d *Detail) Keeper(o access.Outcome) store.SourceType {
	return d.Household.keeper(&d.Unit, o)
}

// Detail returns the unit with that ULID.
func (s *Service) Detail(ctx context.Context, actor permission.Actor, ulid string) (*Detail, error) {
	return permission.Reading(ctx, s.db, actor, permission.Read, func(tx *store.Tx) (*Detail, error) { return LoadDetail(tx, actor.Scope, ulid) })
}

// LoadDetail is Detail inside a transaction that the caller has authorised.
func LoadDetail(tx *store.Tx, scope store.Scope, ulid string) (d *Detail, err error) {
	d = &Detail{Now: tx.Now}
	if d.ListedUnit, err = tx.ListedUnit(scope, ulid); err != nil {
		return nil, err
	}
	if d.Household, err = HouseholdOf(tx, d.Unit); err != nil {
		return nil, err
	}
	if d.Answer, err = d.Household.Answer(tx); err != nil {
		return nil, err
	}
	d.KeptByHand = apply.KeptByHand(d.Source.Type, d.Household.Location.Sources)
	if d.Overridden() {
		if d.Ruling, err = tx.LatestOverride(d.ID); err != nil {
			return nil, err
		}
	}
	if d.Zones, err = tx.Zones(d.LocationID); err != nil {
		return nil, err
	}
	d.EntryPoints, err = tx.EntryPoints(d.LocationID)
	d.EntryPoints = slices.DeleteFunc(d.EntryPoints, func(e store.EntryPoint) bool { return !slices.Contains(e.Zones, d.ZoneID) })
	return d, err
}

// History returns a page of a unit's history, newest first. The unit's version is the number of entries.
func (s *Service) History(ctx context.Context, d *Detail, page store.Page) ([]store.HistoryEntry, error) {
	return store.Reading(ctx, s.db, func(tx *store.Tx) ([]store.HistoryEntry, error) {
		return tx.History(d.ID, d.Version-int64((page.Number-1)*page.Size), page.Size)
	})
}

// Tenants returns the people who could move into a unit, by name.
func (s *Service) Tenants(ctx context.Context, d *Detail) ([]store.Tenant, error) {
	return store.Reading(ctx, s.db, func(tx *store.Tx) ([]store.Tenant, error) { return tx.TenantsByName(d.LocationID) })
}
