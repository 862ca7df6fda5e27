// Package keys gives apps their keys, from stored decisions alone.
package keys

import (
	"cmp"
	"context"
	"slices"
	"time"

	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/domain/keyring"
	"hasp/internal/identity/apitoken"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

const (
	maxStaffLocations = 20
	maxLockLookups    = 100 // beyond this, all of a location's locks are read at once
)

// Filter narrows the keys of a member of staff. Its zero fields do not, and only Location narrows the gates.
type Filter struct {
	Location   domain.LocationRef
	Unit, Zone string // ULIDs
	Decision   domain.UnitFilter
}

// Of returns the keys of a tenant or member of staff, a ring for each location.
func Of(ctx context.Context, db *store.DB, bearer apitoken.Bearer, only Filter) ([]keyring.Ring, error) {
	return store.Reading(ctx, db, func(tx *store.Tx) (rings []keyring.Ring, err error) {
		if bearer.Kind == apitoken.PassHolder {
			return passRings(tx, bearer)
		}
		if bearer.Kind == apitoken.Staff {
			return staffRings(tx, bearer, only)
		}
		rings = make([]keyring.Ring, len(bearer.Records))
		for i := 0; i < len(rings) && err == nil; i++ {
			rings[i], err = OfTenant(tx, bearer.Records[i], bearer.IssuedAt)
		}
		return rings, err
	})
}

// OfTenant returns a tenant's keys, as given to an app that signed in at issuedAt.
func OfTenant(tx *store.Tx, tenant domain.Tenant, issuedAt time.Time) (keyring.Ring, error) {
	site, err := tx.Site(tenant.LocationID)
	if err != nil {
		return keyring.Ring{}, err
	}
	units, err := tx.UnitsOfTenant(tenant.ID)
	ring := keyring.OfTenant(site, units, tx.Now, issuedAt)
	ring.Zones = site.Zones
	return ring, cmp.Or(err, ring.FillLocks(tx.LockByID))
}

func passRings(tx *store.Tx, bearer apitoken.Bearer) ([]keyring.Ring, error) {
	pass, err := tx.PassByID(bearer.PassID)
	if err != nil {
		return nil, err
	}
	site, siteErr := tx.Site(pass.LocationID)
	units, err := tx.UnitsOfPass(&pass)
	if err := cmp.Or(siteErr, err); err != nil {
		return nil, err
	}
	ring := keyring.OfPass(site, &pass, units, tx.Now, bearer.IssuedAt)
	return []keyring.Ring{ring}, ring.FillLocks(tx.LockByID)
}

func staffRings(tx *store.Tx, bearer apitoken.Bearer, only Filter) ([]keyring.Ring, error) {
	at, err := tx.FindLocation(bearer.Reach, only.Location)
	if err != nil || !permission.CarriesKeys(bearer.User) {
		return nil, err
	}
	locations := []domain.Location{at}
	if at.ID == 0 {
		if locations, err = tx.Locations(bearer.Reach, domain.Page{Size: maxStaffLocations + 1}); err != nil {
			return nil, err
		}
	}
	if len(locations) > maxStaffLocations {
		return nil, fault.Field("filter[location]", "You work at more than %d locations. Say which one's keys you want.", maxStaffLocations)
	}
	role, err := tx.StaffRoleOf(bearer.User)
	rings := make([]keyring.Ring, len(locations))
	for i := 0; i < len(rings) && err == nil; i++ {
		rings[i], err = OfStaff(tx, locations[i].ID, role, bearer.IssuedAt, only)
	}
	return rings, err
}

// OfStaff returns the units of a location that a role may open, and all of its gates.
func OfStaff(tx *store.Tx, location domain.LocationID, role access.StaffRole, issuedAt time.Time, only Filter) (ring keyring.Ring, err error) {
	site, err := tx.Site(location)
	if err != nil {
		return ring, err
	}
	units, err := only.unitsAt(tx, site)
	if err != nil {
		return ring, err
	}
	ring = keyring.OfStaff(site, units, role, tx.Now, issuedAt)
	if ring.Zones = site.Zones; len(ring.Units) <= maxLockLookups {
		return ring, ring.FillLocks(tx.LockByID)
	}
	locks, err := tx.Locks(location, domain.Page{})
	byID := make(map[domain.LockID]domain.Lock, len(locks))
	for _, lock := range locks {
		byID[lock.ID] = lock
	}
	return ring, cmp.Or(err, ring.FillLocks(func(id domain.LockID) (domain.Lock, error) { return byID[id], nil }))
}

func (f Filter) unitsAt(tx *store.Tx, site domain.Site) ([]domain.Unit, error) {
	filter := f.Decision
	if filter.Location = site.Location.ID; f.Zone != "" {
		at := slices.IndexFunc(site.Zones, func(z domain.Zone) bool { return z.ULID == f.Zone })
		if at < 0 {
			return nil, nil
		}
		filter.Zone = site.Zones[at].ID
	}
	return tx.UnitsPassing(filter, f.Unit)
}
