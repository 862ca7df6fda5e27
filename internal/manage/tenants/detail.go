// Package tenants is what people do with a tenant in the dashboard: read all that
// they hold, correct their record, and merge it with a duplicate.
package tenants

import (
	"context"
	"slices"
	"time"

	"hasp/internal/deliver/keys"
	"hasp/internal/explain"
	"hasp/internal/identity/permission"
	"hasp/internal/manage/units"
	"hasp/internal/store"
)

// Service reads and changes tenants on behalf of an actor.
type Service struct{ db *store.DB }

// New returns a service over db.
func New(db *store.DB) *Service { return &Service{db} }

// Detail is everything about one tenant, apart from their history.
type Detail struct {
	store.Tenant
	Location store.Location
	Now      time.Time
	Records  []store.TenantID // their own, and those merged into it
	Holdings []explain.Answer // one for each of their units, the unmatched ones last
	Keys     keys.Ring
	Alike    []store.Tenant // other records here that may be the same person
	Zones    []store.Zone   // those that their units are in
}

// Editable reports whether staff keep this record. Otherwise its source does.
func (d *Detail) Editable() bool { return d.Source == store.Standalone }

// Detail returns the tenant with that ULID or, for a merged record, the one that was kept.
func (s *Service) Detail(ctx context.Context, actor permission.Actor, ulid string) (*Detail, error) {
	return permission.Reading(ctx, s.db, actor, permission.Read, func(tx *store.Tx) (d *Detail, err error) {
		d = &Detail{Now: tx.Now}
		if d.Tenant, err = tx.Tenant(actor.Scope, ulid); err != nil {
			return nil, err
		}
		if d.Tenant, err = tx.TenantKept(d.Tenant); err != nil {
			return nil, err
		}
		if d.Records, err = tx.TenantRecords(d.ID); err != nil {
			return nil, err
		}
		if d.Keys, err = keys.OfTenant(tx, d.Tenant, tx.Now); err != nil {
			return nil, err
		}
		if d.Alike, err = tx.TenantsLike(d.Tenant); err != nil {
			return nil, err
		}
		d.Location = d.Keys.Location
		return d, d.loadHoldings(tx)
	})
}

func (d *Detail) loadHoldings(tx *store.Tx) error {
	var households []units.Household
	linked := make([]store.Unit, len(d.Keys.Units))
	for i := range d.Keys.Units {
		linked[i] = d.Keys.Units[i].Unit
		households = append(households, units.Household{Location: d.Location, Units: linked, Subject: i})
	}
	unmatched, err := tx.UnmatchedUnitsOf(d.Tenant)
	if err != nil {
		return err
	}
	for i := range unmatched {
		households = append(households, units.Household{Location: d.Location, Units: unmatched[i : i+1]})
	}
	d.Holdings = make([]explain.Answer, len(households))
	for i, h := range households {
		if d.Holdings[i], err = h.Answer(tx); err != nil {
			return err
		}
	}
	d.Zones, err = tx.Zones(d.LocationID)
	d.Zones = slices.DeleteFunc(d.Zones, func(z store.Zone) bool {
		return !slices.ContainsFunc(d.Holdings, func(a explain.Answer) bool { return a.Unit.ZoneID == z.ID })
	})
	return err
}

// History is a page of the changes to a tenant's units, newest first.
type History struct {
	Entries []store.HistoryEntry
	Next    int64 // where the next page starts, or zero at the end
}

// History returns a page that starts below an entry's id or, given zero, at the newest.
func (s *Service) History(ctx context.Context, d *Detail, before int64, size int) (History, error) {
	return store.Reading(ctx, s.db, func(tx *store.Tx) (History, error) {
		entries, err := tx.TenantHistory(d.Records, store.ID[store.HistoryEntry](before), size+1)
		if len(entries) <= size {
			return History{Entries: entries}, err
		}
		return History{entries[:size], int64(entries[size-1].ID)}, err
	})
}
