package openings

import (
	"context"
	"slices"

	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// Query picks the logs that a page shows. Its zero fields do not narrow them.
type Query struct {
	Location   store.LocationID
	UnitULID   string
	TenantULID string
	FailedOnly bool
	Before     store.AccessLogID
	Size       int
}

// Listing is a run of logs, newest first, with the unit or tenant that was asked about.
type Listing struct {
	Logs   []store.AccessLog
	Older  store.AccessLogID // the next page's Before, or zero at the end
	Unit   store.Unit
	Tenant store.Tenant
}

// List returns the logs that an actor may see. It never counts them.
func List(ctx context.Context, db *store.DB, actor permission.Actor, q Query) (Listing, error) {
	return permission.Reading(ctx, db, actor, permission.Read, func(tx *store.Tx) (l Listing, err error) {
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
		for _, key := range slices.Concat(Lock.Keys(), EntryPoint.Keys()) {
			if q.FailedOnly && key.Failed() {
				filter.Keys = append(filter.Keys, string(key))
			}
		}
		l.Logs, err = tx.AccessLogs(actor.Scope, filter, store.Page{Size: q.Size + 1})
		if len(l.Logs) > q.Size {
			l.Logs, l.Older = l.Logs[:q.Size], l.Logs[q.Size-1].ID
		}
		return l, err
	})
}
