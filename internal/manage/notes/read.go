package notes

import (
	"context"

	"hasp/internal/base/civil"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// List is a page of the notes on a unit and its tenant, or on a tenant alone.
type List struct {
	Notes   []domain.ListedNote
	More    bool
	Unit    domain.UnitID
	Records []domain.TenantID // the tenant's, and those merged into it
}

// On returns the notes on a unit and a tenant that an earlier call loaded. Either may be zero.
func (s *Service) On(ctx context.Context, unit domain.UnitID, tenant domain.TenantID, page domain.Page) (List, error) {
	return store.Reading(ctx, s.db, func(tx *store.Tx) (l List, err error) {
		if l.Unit = unit; tenant != 0 {
			if l.Records, err = tx.TenantRecords(tenant); err != nil {
				return l, err
			}
		}
		l.Notes, l.More, err = tx.Notes(unit, l.Records, page)
		return l, err
	})
}

// Note returns the note with that ULID.
func (s *Service) Note(ctx context.Context, actor permission.Actor, ulid string) (domain.ListedNote, error) {
	return permission.Reading(ctx, s.db, actor, permission.Read, func(tx *store.Tx) (domain.ListedNote, error) { return tx.Note(actor.Scope, ulid) })
}

// Promise returns the day by which a unit's tenant has said that they will pay, unless it has passed.
func (s *Service) Promise(ctx context.Context, u *domain.ListedUnit) (civil.Date, error) {
	return store.Reading(ctx, s.db, func(tx *store.Tx) (civil.Date, error) {
		calls, err := tx.LastCallsTo([]domain.TenantID{u.TenantID}, tx.Now.AddDate(0, 0, -MaxPromiseDays-1))
		if day := calls[u.TenantID].PromisedBy; !day.IsZero() && !day.Before(civil.Of(tx.Now, u.Place.Zone)) {
			return day, err
		}
		return civil.Date{}, err
	})
}
