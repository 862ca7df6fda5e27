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

// earned is a grant, with the records that name its holder and its door.
type earned struct {
	grant
	holder *domain.Tenant
	unit   *domain.Unit
	point  *domain.EntryPoint // nil for the unit's own door
}

func (e earned) change() domain.KeyChange {
	k := domain.KeyChange{TenantID: e.tenant, Holder: e.holder.Label(), Door: e.door, DoorULID: e.unit.ULID, DoorName: e.unit.Name}
	if e.point != nil {
		k.DoorULID, k.DoorName = e.point.ULID, e.point.Name
	}
	return k
}

// grants lists keys in the order that they were added, each once.
type grants struct {
	list []earned
	has  map[grant]bool
}

// add notes the keys that a unit's stored decision earns its tenant.
func (g *grants) add(u *domain.Unit, tenant *domain.Tenant, points []domain.EntryPoint) {
	if !u.OpensForTenant() {
		return
	}
	give := func(door domain.Door, point *domain.EntryPoint) {
		if key := (grant{u.TenantID, door}); !g.has[key] {
			g.has[key] = true
			g.list = append(g.list, earned{key, tenant, u, point})
		}
	}
	if u.LockID != 0 {
		give(domain.Door{UnitID: u.ID}, nil)
	}
	for i := range points {
		if point := &points[i]; point.Keyed() && slices.Contains(point.Zones, u.ZoneID) {
			give(domain.Door{EntryPointID: point.ID}, point)
		}
	}
}

// notIn returns the keys that the other lacks, and uses up the list.
func (g *grants) notIn(other *grants) []earned {
	return slices.DeleteFunc(g.list, func(e earned) bool { return other.has[e.grant] })
}

// Changes returns the keys that are lost and then those that are gained, as units and
// entry points go from before to after. With any unit must come all of its tenants' others.
func Changes(units []*domain.UnitChange, before, after []domain.EntryPoint) (changes []domain.KeyChange) {
	had, has := grants{has: map[grant]bool{}}, grants{has: map[grant]bool{}}
	became := map[domain.TenantID]domain.TenantID{} // where a tenancy passes to another record of the same person
	for _, u := range units {
		had.add(u.Before, u.TenantBefore, before)
		has.add(&u.After, u.TenantAfter, after)
		if !u.Turnover && u.Before.TenantID != 0 && u.After.TenantID != 0 && u.Before.TenantID != u.After.TenantID {
			became[u.Before.TenantID] = u.After.TenantID
		}
	}
	lost, gained := had.notIn(&has), has.notIn(&had)
	changes = slices.Grow(changes, len(lost)+len(gained))
	carried := map[grant]bool{}
	for _, e := range lost {
		k, next := e.change(), grant{became[e.tenant], e.door}
		k.Carried, carried[next] = has.has[next], true
		changes = append(changes, k)
	}
	for _, e := range gained {
		k := e.change()
		k.Gained, k.Carried = true, carried[e.grant]
		changes = append(changes, k)
	}
	return changes
}
