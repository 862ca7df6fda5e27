// Package keys gives apps their keys, from stored decisions alone.
package keys

import (
	"cmp"
	"context"
	"time"

	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/domain/keyring"
	"hasp/internal/identity/apitoken"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

const maxStaffLocations = 20

// Of returns the keys of a tenant or member of staff, a ring for each location. Staff may name one.
func Of(ctx context.Context, db *store.DB, bearer apitoken.Bearer, only domain.LocationRef) ([]keyring.Ring, error) {
	return store.Reading(ctx, db, func(tx *store.Tx) (rings []keyring.Ring, err error) {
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

func staffRings(tx *store.Tx, bearer apitoken.Bearer, only domain.LocationRef) ([]keyring.Ring, error) {
	at, err := tx.FindLocation(bearer.Reach, only)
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
		rings[i], err = OfStaff(tx, locations[i].ID, role, bearer.IssuedAt)
	}
	return rings, err
}

// OfStaff returns the units of a location that a role may open, and all of its gates.
func OfStaff(tx *store.Tx, location domain.LocationID, role access.StaffRole, issuedAt time.Time) (ring keyring.Ring, err error) {
	site, err := tx.Site(location)
	if err != nil {
		return ring, err
	}
	units, err := tx.LiveUnitsAt(location)
	if err != nil {
		return ring, err
	}
	locks, err := tx.Locks(location, domain.Page{})
	byID := make(map[domain.LockID]domain.Lock, len(locks))
	for _, lock := range locks {
		byID[lock.ID] = lock
	}
	ring = keyring.OfStaff(site, units, role, tx.Now, issuedAt)
	ring.Zones = site.Zones
	return ring, cmp.Or(err, ring.FillLocks(func(id domain.LockID) (domain.Lock, error) { return byID[id], nil }))
}
