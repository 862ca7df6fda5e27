// Package hardware keeps a location's zones, entry points and locks.
package hardware

import (
	"context"

	"hasp/internal/apply"
	"hasp/internal/base/fault"
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
	"hasp/internal/identity/locksmith"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// Service reads and changes a location's hardware on behalf of an actor.
type Service struct {
	db    *store.DB
	locks locksmith.Locksmith
}

// New returns a service over db.
func New(db *store.DB, locks locksmith.Locksmith) *Service { return &Service{db, locks} }

// Site is a location's zones and the ways into them.
type Site struct {
	Location    domain.Location
	Zones       []domain.Zone
	UnitsIn     map[domain.ZoneID]int
	EntryPoints []EntryPoint
}

// EntryPoint is an entry point with its lock's serial, which is "" if it has none.
type EntryPoint struct {
	domain.EntryPoint
	Serial string
}

// Site returns the hardware of the location with that ULID.
func (s *Service) Site(ctx context.Context, actor permission.Actor, location string) (Site, error) {
	return permission.Reading(ctx, s.db, actor, permission.Read, func(tx *store.Tx) (Site, error) { return loadSite(tx, actor, location) })
}

func loadSite(tx *store.Tx, actor permission.Actor, location string) (site Site, err error) {
	if site.Location, err = tx.LocationForUpdate(actor.Scope, location); err != nil {
		return site, err
	}
	if site.Zones, err = tx.Zones(site.Location.ID); err != nil {
		return site, err
	}
	if site.UnitsIn, err = tx.UnitsByZone(site.Location.ID); err != nil {
		return site, err
	}
	points, err := tx.EntryPoints(site.Location.ID)
	for _, point := range points {
		var lock domain.Lock
		if point.LockID != 0 {
			if lock, err = tx.LockByID(point.LockID); err != nil {
				return site, err
			}
		}
		site.EntryPoints = append(site.EntryPoints, EntryPoint{point, lock.Serial})
	}
	return site, err
}

// Edit is one change to a location's hardware. It writes the hardware's own records,
// and returns what is left for the apply line, which then decides the location again.
type Edit func(tx *store.Tx, site Site) (Effect, error)

// Effect is what an edit leaves to be done.
type Effect struct {
	summary string // blank if nothing changed
	changes []apply.Change
	last    func() error // what can be done only once the units have let go
}

// edited returns the summary of an edit to a zone, gate or lock, or refuses one from a stale page.
func edited(subject, seen string, before, after text.Description) (string, error) {
	changes, err := fault.CheckEdit("This hardware", seen, before, after)
	if len(changes) == 0 {
		return "", err
	}
	return "Changed " + subject + ": " + changes.String(), err
}

// Preview returns what an edit would do to the location's units.
func (s *Service) Preview(ctx context.Context, actor permission.Actor, location string, edit Edit) (*domain.Impact, error) {
	var plan *apply.Plan
	err := s.db.DryRun(ctx, func(tx *store.Tx) (err error) {
		plan, _, err = edit.plan(tx, actor, location)
		return err
	})
	return apply.ImpactOf(plan, err)
}

// Do makes an edit. warning is that of the plan which the form showed.
func (s *Service) Do(ctx context.Context, actor permission.Actor, location string, edit Edit, warning fact.Value[string]) (*domain.Impact, error) {
	return store.Writing(ctx, s.db, func(tx *store.Tx) (*domain.Impact, error) {
		plan, effect, err := edit.plan(tx, actor, location)
		if err != nil {
			return nil, err
		}
		if err := plan.RequireConfirmed(warning); err != nil {
			return nil, err
		}
		if err := plan.Commit(tx); err != nil || effect.last == nil {
			return plan.Impact, err
		}
		return plan.Impact, effect.last()
	})
}

func (edit Edit) plan(tx *store.Tx, actor permission.Actor, location string) (*apply.Plan, Effect, error) {
	if err := actor.Require(permission.Manage); err != nil {
		return nil, Effect{}, err
	}
	site, err := loadSite(tx, actor, location)
	if err != nil {
		return nil, Effect{}, err
	}
	before, err := tx.EntryPoints(site.Location.ID)
	if err != nil {
		return nil, Effect{}, err
	}
	effect, err := edit(tx, site)
	if err != nil {
		return nil, effect, err
	}
	plan, err := apply.Preview(tx, apply.Batch{
		Location: site.Location.ID, Author: actor.Author, Changes: effect.changes, DecideAll: true, EntryPointsBefore: fact.Set(before),
		Topic: domain.TopicHardware, Summary: effect.summary, AlwaysLog: effect.summary != "",
	})
	if err != nil {
		return nil, effect, err
	}
	return plan, effect, plan.Refusal()
}
