package pmssync

import (
	"context"

	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/store"
)

// RefreshTenant queues a refresh that a tenant asked for, from their app or their page. It is zero if there is no PMS to ask just now.
func (s *Service) RefreshTenant(ctx context.Context, tenant domain.Tenant, from string) (domain.SyncRun, error) {
	run, err := store.Writing(ctx, s.db, func(tx *store.Tx) (domain.SyncRun, error) {
		return s.refresh(tx, tenant.LocationID, subjectOf(tenant), from)
	})
	if fault.Is(err, fault.Conflict) {
		return domain.SyncRun{}, nil
	}
	return run, unlessMissing(err)
}

// RefreshOf returns the run with that ULID if it is a refresh of this tenant, and otherwise zero.
func (s *Service) RefreshOf(ctx context.Context, tenant domain.Tenant, ulid string) (domain.SyncRun, error) {
	run, err := store.Reading(ctx, s.db, func(tx *store.Tx) (domain.SyncRun, error) {
		return tx.SyncRun(domain.Scope{Company: tenant.CompanyID}, ulid)
	})
	if run.LocationID != tenant.LocationID || run.Mechanism != domain.MechanismRefresh || run.Subject != subjectOf(tenant) {
		run = domain.SyncRun{}
	}
	return run, unlessMissing(err)
}
