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
	UnitsIn     map[domain.ZoneID]int // only from CountedSite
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

// CountedSite is Site with the number of units in each zone, which takes reading them all.
func (s *Service) CountedSite(ctx context.Context, actor permission.Actor, location string) (Site, error) {
	return permission.Reading(ctx, s.db, actor, permission.Read, func(tx *store.Tx) (site Site, err error) {
		if site, err = loadSite(tx, actor, location); err == nil {
			site.UnitsIn, err = tx.UnitsByZone(site.Location.ID)
		}
		return site, err
	})
}

func loadSite(tx *store.Tx, actor permission.Actor, location string) (site Site, err error) {
	if site.Location, err = tx.LocationForUpdate(actor.Scope, location); err != nil {
		return site, err
	}
	if site.Zones, err = tx.Zones(site.Location.ID); err != nil {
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
// and returns what is left for the apply line, which then decides again whatever it can affect.
type Edit func(tx *store.Tx, site Site) (Effect, error)

// Effect is what an edit leaves to be done.
type Effect struct {
	summary  string // blank if nothing changed
	changes  []apply.Change
	last     func() error // what can be done only once the units have let go
	confined bool         // no unit but those in changes can be affected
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
	var batch apply.Batch
	err := s.db.DryRun(ctx, func(tx *store.Tx) (err error) {
		if batch, _, err = edit.batch(tx, actor, location); err != nil {
			return err
		}
		if !batch.DecideAll {
			plan, err = planWhole(tx, batch)
			return err
		}
		edited, err := tx.Site(batch.Location)
		batch.Supposing = &apply.Hardware{Zones: edited.Zones, EntryPoints: fact.Set(edited.EntryPoints)}
		return err
	})
	if err == nil && plan == nil { // a whole location is decided in a read, so that no write waits for it
		plan, err = store.Reading(ctx, s.db, func(tx *store.Tx) (*apply.Plan, error) { return planWhole(tx, batch) })
	}
	return apply.ImpactOf(plan, err)
}

// Do makes an edit. warning is that of the plan which the form showed.
func (s *Service) Do(ctx context.Context, actor permission.Actor, location string, edit Edit, warning fact.Value[string]) (*domain.Impact, error) {
	return store.Writing(ctx, s.db, func(tx *store.Tx) (*domain.Impact, error) {
		batch, effect, err := edit.batch(tx, actor, location)
		if err != nil {
			return nil, err
		}
		plan, err := planWhole(tx, batch)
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

func (edit Edit) batch(tx *store.Tx, actor permission.Actor, location string) (none apply.Batch, _ Effect, _ error) {
	if err := actor.Require(permission.Manage); err != nil {
		return none, Effect{}, err
	}
	site, err := loadSite(tx, actor, location)
	if err != nil {
		return none, Effect{}, err
	}
	before, err := tx.EntryPoints(site.Location.ID)
	if err != nil {
		return none, Effect{}, err
	}
	effect, err := edit(tx, site)
	if err != nil {
		return none, effect, err
	}
	batch := apply.Batch{
		Location: site.Location.ID, Author: actor.Author, Changes: effect.changes,
		Topic: domain.TopicHardware, Summary: effect.summary, AlwaysLog: effect.summary != "",
	}
	if !effect.confined {
		batch.DecideAll, batch.EntryPointsBefore = true, fact.Set(before)
	}
	return batch, effect, nil
}

func planWhole(tx *store.Tx, batch apply.Batch) (*apply.Plan, error) {
	plan, err := apply.Preview(tx, batch)
	if err != nil {
		return nil, err
	}
	return plan, plan.Refusal()
}
