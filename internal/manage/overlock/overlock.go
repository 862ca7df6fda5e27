// Package overlock lists a site in walking order, and keeps track of the padlocks
// that staff put on units which have no smart lock to do the job.
package overlock

import (
	"cmp"
	"context"
	"slices"
	"time"

	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// Task is what has to be done at a unit's door.
type Task uint8

// The tasks.
const (
	Nothing Task = iota
	PutOn
	TakeOff
)

// Stop is one unit on the walk.
type Stop struct {
	domain.ListedUnit
	OverlockedAt time.Time // zero if no padlock is on it
}

// Task compares the padlock with the stored decision.
func (s *Stop) Task() Task {
	switch on := !s.OverlockedAt.IsZero(); {
	case on == domain.NeedsPadlock(s.Decision.Outcome, s.LockID != 0, on):
		return Nothing
	case on:
		return TakeOff
	default:
		return PutOn
	}
}

// Service lists walks and records padlocks.
type Service struct{ db *store.DB }

// New returns a service over db.
func New(db *store.DB) *Service { return &Service{db} }

// Stops returns a location's units by zone, and in natural order within each.
func (s *Service) Stops(ctx context.Context, actor permission.Actor, location domain.LocationID) ([]Stop, error) {
	return permission.Reading(ctx, s.db, actor, permission.Read, func(tx *store.Tx) ([]Stop, error) {
		units, err := tx.ListUnits(actor.Scope, domain.UnitFilter{Location: location}, domain.ByName, domain.Page{})
		if err != nil {
			return nil, err
		}
		overlocks, err := tx.Overlocks(location)
		stops, zoneKeys := make([]Stop, len(units)), map[domain.ZoneID]string{}
		for i, u := range units {
			stops[i] = Stop{u, overlocks[u.ID]}
			if _, known := zoneKeys[u.ZoneID]; !known {
				zoneKeys[u.ZoneID] = text.SortKey(u.ZoneName)
			}
		}
		slices.SortStableFunc(stops, func(a, b Stop) int { return cmp.Compare(zoneKeys[a.ZoneID], zoneKeys[b.ZoneID]) })
		return stops, err
	})
}

// SetOverlock records that a padlock was put on a unit or taken off it. That is not a fact, and changes no decision.
func (s *Service) SetOverlock(ctx context.Context, actor permission.Actor, ulid string, on bool) error {
	return permission.Write(ctx, s.db, actor, permission.Manage, func(tx *store.Tx) error {
		unit, err := tx.Unit(actor.Scope, ulid)
		if err != nil {
			return err
		}
		if changed, err := tx.SetOverlock(&unit, on); err != nil || !changed {
			return err
		}
		if err := tx.BumpRevision(unit.LocationID); err != nil {
			return err
		}
		summary := "Took the overlock off " + unit.Name
		if on {
			summary = "Put an overlock on " + unit.Name
		}
		return tx.InsertActivity(&domain.Activity{
			CompanyID: unit.CompanyID, LocationID: unit.LocationID, UnitID: unit.ID, Author: actor.Author, Topic: domain.TopicHardware, Summary: summary,
		})
	})
}
