// Package overlock lists a site in walking order, and keeps track of the padlocks
// that staff put on units which have no smart lock to do the job.
package overlock

import (
	"context"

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
	Overlocked  bool
	JustVisited bool // its padlock has lately gone on or come off
}

// Task compares the padlock with the stored decision.
func (s *Stop) Task() Task {
	switch on := s.Overlocked; {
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

// SetOverlock records that a padlock was put on a unit or taken off it. That is not a fact, and changes no decision.
func (s *Service) SetOverlock(ctx context.Context, actor permission.Actor, ulid string, on bool) error {
	return permission.Write(ctx, s.db, actor, permission.Manage, func(tx *store.Tx) error {
		unit, _, err := tx.UnitForUpdate(actor.Scope, ulid)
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
