package pmssync

import (
	"context"

	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/store"
)

// RefreshFromPage is RefreshTenant for a tenant's own page, which follows the run. It is zero if there is no PMS to ask just now.
func (s *Service) RefreshFromPage(ctx context.Context, tenant domain.Tenant) (domain.SyncRun, error) {
	run, err := store.Writing(ctx, s.db, func(tx *store.Tx) (domain.SyncRun, error) {
		return s.refresh(tx, tenant.LocationID, subjectOf(tenant), "Tenant's page")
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
