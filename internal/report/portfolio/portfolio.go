// Package portfolio reads a company's units, tenants and access logs for the API.
package portfolio

import (
	"cmp"
	"context"
	"time"

	"hasp/internal/base/civil"
	"hasp/internal/domain"
	"hasp/internal/store"
)

// Service reads within the scope that a token reaches. The caller has checked what the token may read.
type Service struct{ db *store.DB }

// New returns a service over db.
func New(db *store.DB) *Service { return &Service{db} }

// Query asks for a page of a list, at one location or all.
type Query struct {
	Scope    domain.Scope
	Location domain.LocationRef
	Page     domain.Page
}

// List is a page of rows, and how many there are on all pages.
type List[T any] struct {
	Rows  []T
	Total int
}

func list[T any](ctx context.Context, db *store.DB, q Query, read func(*store.Tx, domain.Location) ([]T, int, error)) (List[T], error) {
	return store.Reading(ctx, db, func(tx *store.Tx) (l List[T], err error) {
		at, err := tx.FindLocation(q.Scope, q.Location)
		if err == nil {
			l.Rows, l.Total, err = read(tx, at)
		}
		return l, err
	})
}

// Units lists the units that pass a filter.
func (s *Service) Units(ctx context.Context, q Query, filter domain.UnitFilter) (List[domain.PlacedUnit], error) {
	return list(ctx, s.db, q, func(tx *store.Tx, at domain.Location) ([]domain.PlacedUnit, int, error) {
		filter.Location = at.ID
		return tx.PortfolioUnits(q.Scope, filter, q.Page)
	})
}

// Unit returns a unit that is not archived.
func (s *Service) Unit(ctx context.Context, scope domain.Scope, ulid string) (domain.PlacedUnit, error) {
	return store.Reading(ctx, s.db, func(tx *store.Tx) (domain.PlacedUnit, error) { return tx.PortfolioUnit(scope, ulid) })
}

// TenantFilter narrows the tenants. Its zero fields do not.
type TenantFilter = store.TenantFilter

// ListedTenant is one record, with all of that person's records that are in scope.
type ListedTenant struct {
	domain.PlacedTenant
	Records []domain.PlacedTenant
}

// Tenants lists the tenants that pass a filter.
func (s *Service) Tenants(ctx context.Context, q Query, filter TenantFilter) (List[ListedTenant], error) {
	return list(ctx, s.db, q, func(tx *store.Tx, at domain.Location) ([]ListedTenant, int, error) {
		page, total, err := tx.PortfolioTenants(q.Scope, at.ID, filter, q.Page)
		if err != nil {
			return nil, 0, err
		}
		var ids []string
		for _, t := range page {
			if t.Found.HasCompanyWideID() {
				ids = append(ids, t.Found.ExternalID)
			}
		}
		records, err := tx.PlacedPartnerTenants(q.Scope, ids)
		byID := map[string][]domain.PlacedTenant{}
		for _, record := range records {
			byID[record.Found.ExternalID] = append(byID[record.Found.ExternalID], record)
		}
		tenants := make([]ListedTenant, len(page))
		for i, t := range page {
			if tenants[i] = (ListedTenant{t, page[i : i+1]}); t.Found.HasCompanyWideID() {
				tenants[i].Records = byID[t.Found.ExternalID]
			}
		}
		return tenants, total, err
	})
}

// Tenant returns a tenant whose record has not been merged away.
func (s *Service) Tenant(ctx context.Context, scope domain.Scope, ulid string) (domain.PlacedTenant, error) {
	return store.Reading(ctx, s.db, func(tx *store.Tx) (domain.PlacedTenant, error) { return tx.PortfolioTenant(scope, ulid) })
}

// LogFilter narrows the access logs. Its zero fields do not.
type LogFilter struct {
	Keys      []string
	Performer string      // part of a name
	Unit      string      // a ULID
	From, To  civil.Stamp // both included
}

// AccessLogs lists logs, newest first. Bare dates are on the facility's calendar when a location or unit says which that is.
func (s *Service) AccessLogs(ctx context.Context, q Query, f LogFilter) (List[domain.AccessLog], error) {
	return list(ctx, s.db, q, func(tx *store.Tx, at domain.Location) (logs []domain.AccessLog, total int, err error) {
		var unit domain.ListedUnit
		if f.Unit != "" {
			if unit, err = tx.ListedUnit(q.Scope, f.Unit); err != nil {
				return nil, 0, err
			}
		}
		zone := cmp.Or(at.Policy.Zone, unit.Place.Zone, time.UTC)
		filter := store.AccessLogFilter{Keys: f.Keys, Performer: f.Performer, Location: at.ID, Unit: unit.ID, From: f.From.Instant(zone)}
		if f.To.HasTime() {
			filter.Until = f.To.Instant(zone).Truncate(time.Second).Add(time.Second) // replies give whole seconds
		} else if !f.To.IsZero() {
			filter.Until = f.To.Date(zone).AddDays(1).Start(zone)
		}
		if total, err = tx.CountAccessLogs(q.Scope, filter); err == nil {
			logs, err = tx.AccessLogs(q.Scope, filter, q.Page)
		}
		return logs, total, err
	})
}
