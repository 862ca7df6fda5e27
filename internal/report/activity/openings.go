package activity

import (
	"context"
	"slices"

	"hasp/internal/domain"
	"hasp/internal/domain/logkey"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// OpeningQuery picks the logs that a page shows. Its zero fields do not narrow them.
type OpeningQuery struct {
	Location   domain.LocationID
	UnitULID   string
	TenantULID string
	FailedOnly bool
	Before     domain.AccessLogID
	Size       int
}

// Openings is a run of logs, newest first, with the unit or tenant that was asked about.
type Openings struct {
	Logs   []domain.AccessLog
	Older  domain.AccessLogID // the next page's Before, or zero at the end
	Unit   domain.Unit
	Tenant domain.Tenant
}

// Openings returns the logs that an actor may see. It never counts them.
func (s *Service) Openings(ctx context.Context, actor permission.Actor, q OpeningQuery) (Openings, error) {
	return permission.Reading(ctx, s.db, actor, permission.Read, func(tx *store.Tx) (l Openings, err error) {
		if q.UnitULID != "" {
			if l.Unit, err = tx.Unit(actor.Scope, q.UnitULID); err != nil {
				return l, err
			}
		}
		if q.TenantULID != "" {
			if l.Tenant, err = tx.Tenant(actor.Scope, q.TenantULID); err != nil {
				return l, err
			}
		}
		filter := store.AccessLogFilter{Location: q.Location, Unit: l.Unit.ID, Tenant: l.Tenant.ID, Before: q.Before}
		for _, key := range slices.Concat(logkey.Lock.Keys(), logkey.EntryPoint.Keys()) {
			if q.FailedOnly && key.Failed() {
				filter.Keys = append(filter.Keys, string(key))
			}
		}
		l.Logs, err = tx.AccessLogs(actor.Scope, filter, domain.Page{Size: q.Size + 1})
		if len(l.Logs) > q.Size {
			l.Logs, l.Older = l.Logs[:q.Size], l.Logs[q.Size-1].ID
		}
		return l, err
	})
}
