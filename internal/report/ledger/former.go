package ledger

import (
	"context"

	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// Former is a tenancy that has ended, with a page of its ledger.
type Former struct {
	domain.Tenancy
	Location domain.Location
	Tenant   domain.Tenant // zero if nobody was matched to it
	UnitULID string
	Entries  []domain.LedgerEntry // newest first
}

// Former returns the tenancy with that ULID. One that still lasts has its ledger on its unit, and comes with no entries.
func (s *Service) Former(ctx context.Context, actor permission.Actor, ulid string, page domain.Page) (*Former, error) {
	return permission.Reading(ctx, s.db, actor, permission.Read, func(tx *store.Tx) (f *Former, err error) {
		f = &Former{}
		if f.Tenancy, err = tx.Tenancy(actor.Scope, ulid); err != nil {
			return nil, err
		}
		if f.Location, err = tx.LocationByID(f.LocationID); err != nil {
			return nil, err
		}
		unit, err := tx.UnitByID(f.UnitID)
		if f.UnitULID = unit.ULID; err != nil || !f.Ended() {
			return f, err
		}
		if f.TenantID != 0 {
			if f.Tenant, err = tx.TenantByID(f.TenantID); err != nil {
				return nil, err
			}
		}
		last := f.Closing.Billing.Ledger.Entries - (page.Number-1)*page.Size
		f.Entries, err = tx.LedgerEntries(f.AsUnit(), last-page.Size+1, last)
		return f, err
	})
}

// FormerEntry returns the entry with that number in a former tenancy's ledger.
func (s *Service) FormerEntry(ctx context.Context, f *Former, number int) (domain.LedgerEntry, error) {
	if !f.Ended() {
		return domain.LedgerEntry{}, fault.Missing("ledger entry")
	}
	return store.Reading(ctx, s.db, func(tx *store.Tx) (domain.LedgerEntry, error) { return tx.LedgerEntry(f.AsUnit(), number) })
}
