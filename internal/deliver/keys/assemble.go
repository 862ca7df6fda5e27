package keys

import (
	"slices"
	"time"

	"hasp/internal/domain/access"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// OfTenant returns a tenant's keys, as given to an app that signed in at issuedAt. Pages pass tx.Now.
// Every unit of theirs is listed, apart from archived ones.
func OfTenant(tx *store.Tx, tenant store.Tenant, issuedAt time.Time) (Ring, error) {
	a, err := newAssembler(tx, tenant.LocationID, issuedAt)
	if err != nil {
		return Ring{}, err
	}
	units, err := tx.UnitsOfTenant(tenant.ID)
	if err != nil {
		return Ring{}, err
	}
	for _, unit := range slices.DeleteFunc(units, func(u store.Unit) bool { return u.Archived() }) {
		a.addUnit(unit, tenantLack(&unit))
	}
	for _, point := range a.points {
		a.Gates = append(a.Gates, a.tenantGate(point))
	}
	return a.withLocks(tx.LockByID)
}

// OfStaff returns the units of a location that a role may open, and all of its gates.
func OfStaff(tx *store.Tx, location store.LocationID, mayOpen func(access.Outcome) bool, issuedAt time.Time) (Ring, error) {
	a, err := newAssembler(tx, location, issuedAt)
	if err != nil {
		return Ring{}, err
	}
	units, err := tx.LiveUnitsAt(location)
	if err != nil {
		return Ring{}, err
	}
	for _, unit := range units {
		if mayOpen(unit.Decision.Outcome) {
			a.addUnit(unit, Nothing)
		}
	}
	for _, point := range a.points {
		a.Gates = append(a.Gates, GateKey{EntryPoint: point, Zones: a.zonesOf(point), Key: Key{ExpiresAt: issuedAt.Add(OfflineFor)}})
	}
	locks, err := tx.Locks(location, store.Page{})
	if err != nil {
		return Ring{}, err
	}
	byID := make(map[store.LockID]store.Lock, len(locks))
	for _, lock := range locks {
		byID[lock.ID] = lock
	}
	return a.withLocks(func(id store.LockID) (store.Lock, error) { return byID[id], nil })
}

// CarriedBy reports whether a person gets any keys. Support work away from the site, unless they are given a staff role.
func CarriedBy(user store.User) bool {
	return permission.Role(user.Role) != permission.Support || user.StaffRoleID != 0
}

func tenantLack(unit *store.Unit) Lack {
	switch {
	case unit.OpensForTenant():
		return Nothing
	case unit.Decision.Outcome.Permitted():
		return NotMovedIn
	default:
		return NotPermitted
	}
}

// assembler settles who is let in first, and looks at locks last, since a unit with no lock still earns its gates.
type assembler struct {
	Ring
	now, issuedAt time.Time
	zones         []store.Zone
	points        []store.EntryPoint
}

func newAssembler(tx *store.Tx, location store.LocationID, issuedAt time.Time) (a *assembler, err error) {
	a = &assembler{now: tx.Now, issuedAt: issuedAt}
	if a.Location, err = tx.LocationByID(location); err != nil {
		return nil, err
	}
	if a.zones, err = tx.Zones(location); err != nil {
		return nil, err
	}
	a.points, err = tx.EntryPoints(location)
	return a, err
}

func (a *assembler) addUnit(unit store.Unit, lack Lack) {
	key := Key{Lack: lack, ExpiresAt: expiry(&unit, a.issuedAt)}
	if key.Held() && !key.ExpiresAt.After(a.now) {
		key.Lack = DecisionDue
	}
	a.Units = append(a.Units, UnitKey{unit, key})
}

func (a *assembler) zonesOf(point store.EntryPoint) []store.Zone {
	return slices.DeleteFunc(slices.Clone(a.zones), func(z store.Zone) bool { return !slices.Contains(point.Zones, z.ID) })
}

// tenantGate gives a gate's key for as long as any unit behind it lets the tenant in.
func (a *assembler) tenantGate(point store.EntryPoint) GateKey {
	held := GateKey{EntryPoint: point}
	lacked := GateKey{EntryPoint: point, Zones: a.zonesOf(point), Key: Key{Lack: NoUnitsBehind}}
	for _, zone := range lacked.Zones {
		earnedBefore := len(held.Through)
		for _, u := range a.Units {
			switch {
			case u.Unit.ZoneID != zone.ID:
			case u.Held():
				held.Through = append(held.Through, u.Unit.Name)
				if u.ExpiresAt.After(held.ExpiresAt) {
					held.ExpiresAt = u.ExpiresAt
				}
			default:
				lacked.Through = append(lacked.Through, u.Unit.Name)
				if lacked.Lack != DecisionDue {
					lacked.Lack = u.Lack
				}
			}
		}
		if len(held.Through) > earnedBefore {
			held.Zones = append(held.Zones, zone)
		}
	}
	if len(held.Through) == 0 {
		return lacked
	}
	return held
}

func (a *assembler) withLocks(find func(store.LockID) (store.Lock, error)) (Ring, error) {
	for i := range a.Units {
		if err := a.Units[i].fit(a.Units[i].Unit.LockID, find); err != nil {
			return Ring{}, err
		}
	}
	for i := range a.Gates {
		gate := &a.Gates[i]
		if gate.EntryPoint.LockID == 0 && gate.Lack != NoUnitsBehind {
			gate.Lack = NoLock // it opens for nobody, whatever the units behind it say
		}
		if err := gate.fit(gate.EntryPoint.LockID, find); err != nil {
			return Ring{}, err
		}
	}
	return a.Ring, nil
}

// fit ties a key that has been earned to its lock.
func (k *Key) fit(id store.LockID, find func(store.LockID) (store.Lock, error)) error {
	if !k.Held() {
		return nil
	}
	if id == 0 {
		k.Lack = NoLock
		return nil
	}
	lock, err := find(id)
	k.Lock = Lock{ULID: lock.ULID, Name: lock.Name, Serial: lock.Serial, sealed: lock.SealedKey}
	return err
}
