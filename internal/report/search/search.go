// Package search finds units, tenants and locks from whatever a caller says first.
package search

import (
	"context"
	"slices"

	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// Service searches on behalf of an actor.
type Service struct{ db *store.DB }

// New returns a service over db.
func New(db *store.DB) *Service { return &Service{db} }

// Query asks for a page of what matches.
type Query struct {
	Typed  string
	Within domain.Location // zero for all that the actor may see
	Page   domain.Page
}

func (q Query) scope(actor permission.Actor) domain.Scope {
	if q.Within.ID != 0 && actor.Scope.Includes(q.Within.CompanyID, q.Within.ID) {
		return q.Within.Scope()
	}
	return actor.Scope
}

// Results is a page of matches. A tenant is one match, however many units they have.
type Results struct {
	Matches int  // on all pages
	Cut     bool // there may be more than that
	Near    bool // nothing matched, and these are names one letter away
	Units   []domain.ListedUnit
	Tenants []domain.Placed[domain.Tenant] // those with no units now
	Locks   []domain.Placed[domain.Lock]   // those that are not on a unit

	unitIDs []domain.UnitID
}

// Find returns the units that match, with those of the tenants and locks that do.
func (s *Service) Find(ctx context.Context, actor permission.Actor, q Query) (*Results, error) {
	return permission.Reading(ctx, s.db, actor, permission.Read, func(tx *store.Tx) (*Results, error) {
		m := match(tx.Searcher(q.scope(actor)), q.Typed, MaxMatches)
		if m.err != nil {
			return nil, m.err
		}
		r := &Results{Matches: len(m.hits), Cut: m.cut, Near: m.near}
		first := min((q.Page.Number-1)*q.Page.Size, len(m.hits))
		for _, hit := range m.hits[first:min(first+q.Page.Size, len(m.hits))] {
			if err := r.add(tx, hit); err != nil {
				return nil, err
			}
		}
		return r, r.loadUnits(tx)
	})
}

func (r *Results) add(tx *store.Tx, hit store.Hit) error {
	switch hit.Kind {
	case store.TenantHit:
		return r.addTenant(tx, domain.TenantID(hit.ID))
	case store.LockHit:
		return r.addLock(tx, domain.LockID(hit.ID))
	default:
		r.addUnit(domain.UnitID(hit.ID))
		return nil
	}
}

func (r *Results) addTenant(tx *store.Tx, id domain.TenantID) error {
	tenant, err := tx.TenantByID(id)
	if err == nil {
		tenant, err = tx.TenantKept(tenant)
	}
	if err != nil {
		return err
	}
	linked, err := tx.UnitsOfTenant(tenant.ID)
	if err != nil {
		return err
	}
	unmatched, err := tx.UnmatchedUnitsOf(tenant)
	if err != nil {
		return err
	}
	for _, unit := range slices.Concat(linked, unmatched) {
		r.addUnit(unit.ID)
	}
	listed := slices.ContainsFunc(r.Tenants, func(p domain.Placed[domain.Tenant]) bool { return p.Found.ID == tenant.ID })
	if len(linked) > 0 || listed {
		return nil
	}
	location, err := tx.LocationByID(tenant.LocationID)
	r.Tenants = append(r.Tenants, domain.Placed[domain.Tenant]{Found: tenant, Location: location})
	return err
}

func (r *Results) addLock(tx *store.Tx, id domain.LockID) error {
	lock, err := tx.LockByID(id)
	if err != nil {
		return err
	}
	if lock.UnitID != 0 {
		r.addUnit(lock.UnitID)
		return nil
	}
	location, err := tx.LocationByID(lock.LocationID)
	r.Locks = append(r.Locks, domain.Placed[domain.Lock]{Found: lock, Location: location})
	return err
}

func (r *Results) addUnit(id domain.UnitID) {
	if !slices.Contains(r.unitIDs, id) {
		r.unitIDs = append(r.unitIDs, id)
	}
}

// loadUnits keeps the order in which the units were matched, but puts archived ones last.
func (r *Results) loadUnits(tx *store.Tx) error {
	listed, err := tx.ListedUnitsByID(r.unitIDs)
	for _, archived := range []bool{false, true} {
		for i := range listed {
			if listed[i].Archived() == archived {
				r.Units = append(r.Units, listed[i])
			}
		}
	}
	return err
}
