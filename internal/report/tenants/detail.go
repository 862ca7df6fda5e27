// Package tenants reads all that a tenant holds, and their history.
package tenants

import (
	"cmp"
	"context"
	"slices"
	"time"

	"hasp/internal/domain"
	"hasp/internal/domain/keyring"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// Service reads tenants on behalf of an actor.
type Service struct{ db *store.DB }

// New returns a service over db.
func New(db *store.DB) *Service { return &Service{db} }

// Detail is everything about one tenant, apart from their history.
type Detail struct {
	domain.Tenant
	Location domain.Location
	Now      time.Time
	Records  []domain.TenantID // their own, and those merged into it
	Units    int               // how many they have
	Page     domain.Page       // of those, which Answers and the Keys to units are cut to
	Answers  []domain.Answer   // the unmatched ones last
	Keys     keyring.Ring
	Listed   domain.ListedTenant
	Alike    []domain.ListedTenant // other records here that may be the same person
	Former   []domain.Tenancy      // the latest first
	Zones    []domain.Zone         // those that their units are in
}

// Editable reports whether staff keep this record. Otherwise its source does.
func (d *Detail) Editable() bool { return d.Source == domain.Standalone }

// Detail returns the tenant with that ULID or, for a merged record, the one that was kept.
func (s *Service) Detail(ctx context.Context, actor permission.Actor, ulid string, page domain.Page) (*Detail, error) {
	return permission.Reading(ctx, s.db, actor, permission.Read, func(tx *store.Tx) (d *Detail, err error) {
		d = &Detail{Now: tx.Now, Page: page}
		if d.Tenant, err = tx.Tenant(actor.Scope, ulid); err != nil {
			return nil, err
		}
		if d.Tenant, err = tx.TenantKept(d.Tenant); err != nil {
			return nil, err
		}
		if d.Records, err = tx.TenantRecords(d.ID); err != nil {
			return nil, err
		}
		if err = d.loadKeys(tx); err != nil {
			return nil, err
		}
		if err = d.loadAlike(tx); err != nil {
			return nil, err
		}
		if d.Former, err = tx.FormerTenancies(d.ID); err != nil {
			return nil, err
		}
		return d, d.loadAnswers(tx)
	})
}

// maxAlike bounds the records offered as duplicates of a common name.
const maxAlike = 5

func (d *Detail) loadAlike(tx *store.Tx) error {
	alike, err := tx.TenantsLike(d.Tenant)
	if err != nil {
		return err
	}
	ids := []domain.TenantID{d.ID}
	for _, t := range alike[:min(len(alike), maxAlike)] {
		ids = append(ids, t.ID)
	}
	listed, err := tx.ListedTenants(ids)
	if err == nil {
		d.Listed, d.Alike = listed[0], listed[1:]
	}
	return err
}

func (d *Detail) loadAnswers(tx *store.Tx) error {
	if d.Page.Size > 0 && len(d.Keys.Units) > d.Page.Size { // so that the first page shows any trouble
		opens := func(k keyring.UnitKey) bool { return k.Unit.OpensForTenant() }
		shut := slices.DeleteFunc(slices.Clone(d.Keys.Units), opens)
		d.Keys.Units = slices.Concat(shut, slices.DeleteFunc(d.Keys.Units, func(k keyring.UnitKey) bool { return !opens(k) }))
	}
	var households []domain.Household
	linked := make([]domain.Unit, len(d.Keys.Units))
	for i := range d.Keys.Units {
		linked[i] = d.Keys.Units[i].Unit
		households = append(households, domain.Household{Location: d.Location, Units: linked, Subject: i})
	}
	unmatched, err := tx.UnmatchedUnitsOf(d.Tenant)
	if err != nil {
		return err
	}
	for i := range unmatched {
		households = append(households, domain.Household{Location: d.Location, Units: unmatched[i : i+1]})
	}
	d.Units = len(households)
	from, to := d.Page.Bounds(d.Units)
	households, d.Keys.Units = households[from:to], d.Keys.Units[min(from, len(linked)):min(to, len(linked))]
	d.Answers = make([]domain.Answer, len(households))
	for i, h := range households {
		if d.Answers[i], err = h.Answer(tx.Account, tx.Now); err != nil {
			return err
		}
		padlocked, err := tx.Overlocked(h.Unit().ID)
		if err != nil {
			return err
		}
		d.Answers[i].AtTheDoor(padlocked, d.Zones, tx.Now.In(d.Location.Policy.Zone))
	}
	d.Zones = slices.DeleteFunc(d.Zones, func(z domain.Zone) bool {
		return !slices.ContainsFunc(d.Answers, func(a domain.Answer) bool { return a.Unit.ZoneID == z.ID })
	})
	return nil
}

// History is a page of the changes to a tenant's units, newest first.
type History struct {
	Entries []domain.HistoryEntry
	Next    int64 // where the next page starts, or zero at the end
}

// History returns a page that starts below an entry's id or, given zero, at the newest.
func (s *Service) History(ctx context.Context, d *Detail, before int64, size int) (History, error) {
	return store.Reading(ctx, s.db, func(tx *store.Tx) (History, error) {
		entries, err := tx.TenantHistory(d.Records, domain.ID[domain.HistoryEntry](before), size+1)
		for i := range entries {
			entries[i] = entries[i].SeenBy(d.Records)
		}
		if len(entries) <= size {
			return History{Entries: entries}, err
		}
		return History{entries[:size], int64(entries[size-1].ID)}, err
	})
}

func (d *Detail) loadKeys(tx *store.Tx) error {
	site, err := tx.Site(d.LocationID)
	if err != nil {
		return err
	}
	units, err := tx.UnitsOfTenant(d.ID)
	d.Location, d.Zones, d.Keys = site.Location, site.Zones, keyring.OfTenant(site, units, tx.Now, tx.Now)
	return cmp.Or(err, d.Keys.FillLocks(tx.LockByID))
}
