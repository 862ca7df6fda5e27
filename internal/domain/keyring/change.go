package keyring

import (
	"slices"

	"hasp/internal/domain"
)

// grant is one person's key to one door.
type grant struct {
	tenant domain.TenantID
	door   domain.Door
}

// grants lists keys in the order that they were added, each once.
type grants struct {
	list []domain.KeyChange
	has  map[grant]bool
}

// add notes the keys that a unit's stored decision earns its tenant.
func (g *grants) add(u *domain.Unit, tenant *domain.Tenant, points []domain.EntryPoint) {
	if !u.OpensForTenant() {
		return
	}
	give := func(door domain.Door, ulid, name string) {
		if key := (grant{u.TenantID, door}); !g.has[key] {
			g.has[key] = true
			g.list = append(g.list, domain.KeyChange{TenantID: u.TenantID, Holder: tenant.Label(), Door: door, DoorULID: ulid, DoorName: name})
		}
	}
	if u.LockID != 0 {
		give(domain.Door{UnitID: u.ID}, u.ULID, u.Name)
	}
	for i := range points {
		if point := &points[i]; point.Keyed() && slices.Contains(point.Zones, u.ZoneID) {
			give(domain.Door{EntryPointID: point.ID}, point.ULID, point.Name)
		}
	}
}

// Changes returns the keys that are lost and then those that are gained, as units and
// entry points go from before to after. With any unit must come all of its tenants' others.
func Changes(units []*domain.UnitChange, before, after []domain.EntryPoint) (changes []domain.KeyChange) {
	had, has := grants{has: map[grant]bool{}}, grants{has: map[grant]bool{}}
	became := map[domain.TenantID]domain.TenantID{} // where a tenancy passes to another record of the same person
	for _, u := range units {
		had.add(&u.Before, &u.TenantBefore, before)
		has.add(&u.After, &u.TenantAfter, after)
		if !u.Turnover && u.Before.TenantID != 0 && u.After.TenantID != 0 && u.Before.TenantID != u.After.TenantID {
			became[u.Before.TenantID] = u.After.TenantID
		}
	}
	carried := map[grant]bool{}
	for _, k := range had.list {
		if !has.has[grant{k.TenantID, k.Door}] {
			next := grant{became[k.TenantID], k.Door}
			k.Carried, carried[next] = has.has[next], true
			changes = append(changes, k)
		}
	}
	for _, k := range has.list {
		if key := (grant{k.TenantID, k.Door}); !had.has[key] {
			k.Gained, k.Carried = true, carried[key]
			changes = append(changes, k)
		}
	}
	return changes
}
