package keyring

import (
	"slices"
	"time"

	"hasp/internal/domain"
)

// TenantAtKeypad returns what a keypad should have for a tenant who rents these units, less the code.
// It has no units if none of them is behind that gate.
func TenantAtKeypad(point *domain.EntryPoint, tenant *domain.Tenant, units []domain.Unit) domain.Want {
	behind := func(u *domain.Unit) bool { return !u.Archived() && slices.Contains(point.Zones, u.ZoneID) }
	want := domain.Want{Name: tenant.Label(), Person: tenant.Person}
	want.Opens = slices.ContainsFunc(units, func(u domain.Unit) bool { return behind(&u) && u.OpensForTenant() })
	for i := range units {
		if u := &units[i]; behind(u) && u.OpensForTenant() == want.Opens {
			if want.Units = append(want.Units, u.Name); !slices.Contains(want.Zones, u.ZoneID) {
				want.Zones = append(want.Zones, u.ZoneID)
			}
		}
	}
	return want
}

// PassAtKeypad returns what a keypad should have for a pass at a time, less the code.
func PassAtKeypad(point *domain.EntryPoint, pass *domain.Pass, units []domain.Unit, now time.Time) domain.Want {
	opened, zones := pass.Opens(now, units)
	want := domain.Want{Pass: pass.Kind, Name: pass.Name, Until: pass.Until, Zones: served(point, zones)}
	want.Opens = len(want.Zones) > 0
	for i := range opened {
		want.Units = append(want.Units, opened[i].Name)
	}
	return want
}

func served(point *domain.EntryPoint, zones []domain.ZoneID) []domain.ZoneID {
	return slices.DeleteFunc(slices.Clone(zones), func(zone domain.ZoneID) bool { return !slices.Contains(point.Zones, zone) })
}

// PassDoors returns the doors to which a pass has keys at a time.
func PassDoors(points []domain.EntryPoint, pass *domain.Pass, units []domain.Unit, now time.Time) (doors []domain.PassDoor) {
	opened, zones := pass.Opens(now, units)
	for i := range opened {
		if u := &opened[i]; u.LockID != 0 {
			doors = append(doors, domain.PassDoor{Door: domain.Door{UnitID: u.ID}, ULID: u.ULID, Name: u.Name})
		}
	}
	for i := range points {
		if point := &points[i]; point.Keyed() && len(served(point, zones)) > 0 {
			doors = append(doors, domain.PassDoor{Door: domain.Door{EntryPointID: point.ID}, ULID: point.ULID, Name: point.Name})
		}
	}
	return doors
}

// OfPass returns a pass's keys, as given to an app that signed in at issuedAt. It lists only what the pass opens.
func OfPass(site domain.Site, pass *domain.Pass, units []domain.Unit, now, issuedAt time.Time) Ring {
	a := assembler{Ring: Ring{Location: site.Location}, now: now, issuedAt: issuedAt}
	opened, zones := pass.Opens(now, units)
	ends := issuedAt.Add(OfflineFor)
	if !pass.Until.IsZero() && pass.Until.Before(ends) {
		ends = pass.Until
	}
	for _, unit := range opened {
		a.addUnit(unit, NotWithheld)
		key := &a.Units[len(a.Units)-1]
		if key.ExpiresAt.After(ends) {
			key.ExpiresAt = ends
		}
		if pass.UnitID != 0 { // the gates last only as long as the unit does
			ends = key.ExpiresAt
		}
	}
	for _, point := range site.EntryPoints {
		through := served(&point, zones)
		if len(through) > 0 && ends.After(now) {
			in := slices.DeleteFunc(slices.Clone(site.Zones), func(z domain.Zone) bool { return !slices.Contains(through, z.ID) })
			a.Gates = append(a.Gates, GateKey{EntryPoint: point, Zones: in, Key: Key{ExpiresAt: ends}})
		}
	}
	a.Zones = site.Zones
	return a.fitted()
}
