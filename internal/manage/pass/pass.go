// Package pass is what staff do about who gets through a gate: passes, tenants' codes, and the sale that a buyer's pass follows.
package pass

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"hasp/internal/apply"
	"hasp/internal/base/fault"
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// Service changes passes and codes on behalf of an actor.
type Service struct{ db *store.DB }

// New returns a service over db.
func New(db *store.DB) *Service { return &Service{db} }

// GiveForUnit gives a guest or a buyer a pass to the unit with that ULID, and returns its code. A blank code is generated.
func (s *Service) GiveForUnit(ctx context.Context, actor permission.Actor, unitULID string, pass *domain.Pass, code domain.Code) (domain.Code, error) {
	return permission.Writing(ctx, s.db, actor, permission.Manage, func(tx *store.Tx) (domain.Code, error) {
		unit, at, err := tx.UnitForUpdate(actor.Scope, unitULID)
		if err != nil {
			return "", err
		}
		pass.LocationID, pass.UnitID = at.ID, unit.ID
		return apply.GivePass(tx, actor.Author, pass, code)
	})
}

// Work is where a contractor is to be let in: zones by ULID, and units by name with commas between.
type Work struct {
	Zones []string
	Units string
}

const maxUnits = 100

// GiveForWork gives a contractor a pass at the location with that ULID, and returns its code.
func (s *Service) GiveForWork(ctx context.Context, actor permission.Actor, locationULID string, work Work, pass *domain.Pass, code domain.Code) (domain.Code, error) {
	return permission.Writing(ctx, s.db, actor, permission.Manage, func(tx *store.Tx) (domain.Code, error) {
		at, err := tx.LocationForUpdate(actor.Scope, locationULID)
		if err != nil {
			return "", err
		}
		zones, err := tx.Zones(at.ID)
		if err != nil {
			return "", err
		}
		pass.LocationID, pass.Kind = at.ID, domain.ContractorPass
		for _, zone := range zones {
			if slices.Contains(work.Zones, zone.ULID) {
				pass.Zones = append(pass.Zones, zone.ID)
			}
		}
		if pass.Units, err = unitsNamed(tx, at, work.Units); err != nil {
			return "", err
		}
		return apply.GivePass(tx, actor.Author, pass, code)
	})
}

func unitsNamed(tx *store.Tx, at domain.Location, typed string) (ids []domain.UnitID, err error) {
	names := slices.DeleteFunc(strings.Split(typed, ","), func(name string) bool { return text.Tidy(name) == "" })
	if len(names) > maxUnits {
		return nil, fault.Field("units", "Name at most %d units.", maxUnits)
	}
	for _, name := range names {
		units, err := tx.UnitsNamed(at.ID, name)
		live := slices.IndexFunc(units, func(u domain.Unit) bool { return !u.Archived() })
		if live < 0 {
			return nil, cmp.Or(err, fault.Field("units", "There is no unit named %.60s here.", text.Tidy(name)))
		}
		if !slices.Contains(ids, units[live].ID) {
			ids = append(ids, units[live].ID)
		}
	}
	return ids, nil
}

// Revoke ends the pass with that ULID at once.
func (s *Service) Revoke(ctx context.Context, actor permission.Actor, ulid string) (domain.Pass, error) {
	return permission.Writing(ctx, s.db, actor, permission.Manage, func(tx *store.Tx) (domain.Pass, error) {
		pass, err := tx.Pass(actor.Scope, ulid)
		if err != nil {
			return pass, err
		}
		return pass, apply.RevokePass(tx, actor.Author, pass.ID)
	})
}
