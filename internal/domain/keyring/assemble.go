package keyring

import (
	"slices"
	"time"

	"hasp/internal/domain"
	"hasp/internal/domain/access"
)

// OfTenant returns the keys of a tenant who has these units, as given to an app that signed in
// at issuedAt. Pages pass now. Every unit of theirs is listed, apart from archived ones.
func OfTenant(site domain.Site, units []domain.Unit, now, issuedAt time.Time) Ring {
	a := assembler{Ring{Location: site.Location}, now, issuedAt, site.Zones}
	for i := range units {
		if !units[i].Archived() {
			a.addUnit(units[i], withheldFromTenant(&units[i]))
		}
	}
	for _, point := range site.EntryPoints {
		a.Gates = append(a.Gates, a.tenantGate(point))
	}
	return a.fitted()
}

// OfStaff returns the keys to those of the units that a role may open, and to all of the site's gates.
func OfStaff(site domain.Site, units []domain.Unit, role access.StaffRole, now, issuedAt time.Time) Ring {
	a := assembler{Ring{Location: site.Location}, now, issuedAt, site.Zones}
	for i := range units {
		if role.Opens(units[i].Decision.Outcome) {
			a.addUnit(units[i], NotWithheld)
		}
	}
	for _, point := range site.EntryPoints {
		a.Gates = append(a.Gates, GateKey{EntryPoint: point, Zones: a.zonesOf(point), Key: Key{ExpiresAt: issuedAt.Add(OfflineFor)}})
	}
	return a.fitted()
}

// assembler settles who is let in first, and looks at locks last, since a unit with no lock still earns its gates.
type assembler struct {
	Ring
	now, issuedAt time.Time
	zones         []domain.Zone
}

func withheldFromTenant(unit *domain.Unit) Withheld {
	switch {
	case unit.OpensForTenant():
		return NotWithheld
	case unit.Decision.Outcome.Permitted():
		return NotMovedIn
	default:
		return NotPermitted
	}
}

func (a *assembler) addUnit(unit domain.Unit, withheld Withheld) {
	key := Key{Withheld: withheld, ExpiresAt: expiry(&unit, a.issuedAt)}
	if key.Held() && !key.ExpiresAt.After(a.now) {
		key.Withheld = DecisionDue
	}
	a.Units = append(a.Units, UnitKey{unit, key})
}

func (a *assembler) zonesOf(point domain.EntryPoint) []domain.Zone {
	return slices.DeleteFunc(slices.Clone(a.zones), func(z domain.Zone) bool { return !slices.Contains(point.Zones, z.ID) })
}

// tenantGate gives a gate's key for as long as any unit behind it lets the tenant in.
func (a *assembler) tenantGate(point domain.EntryPoint) GateKey {
	held := GateKey{EntryPoint: point}
	missing := GateKey{EntryPoint: point, Zones: a.zonesOf(point), Key: Key{Withheld: NoUnitsBehind}}
	for _, zone := range missing.Zones {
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
				missing.Through = append(missing.Through, u.Unit.Name)
				if missing.Withheld != DecisionDue {
					missing.Withheld = u.Withheld
				}
			}
		}
		if len(held.Through) > earnedBefore {
			held.Zones = append(held.Zones, zone)
		}
	}
	if len(held.Through) == 0 {
		return missing
	}
	return held
}

// fitted ties each key that has been earned to its lock.
func (a *assembler) fitted() Ring {
	for i := range a.Units {
		a.Units[i].fit(a.Units[i].Unit.LockID)
	}
	for i := range a.Gates {
		gate := &a.Gates[i]
		if !gate.EntryPoint.Keyed() && gate.Withheld != NoUnitsBehind {
			gate.Withheld = NoLock // it opens for nobody, whatever the units behind it say
		}
		if gate.EntryPoint.LockID != 0 { // a keypad's key is the holder's code
			gate.fit(gate.EntryPoint.LockID)
		}
	}
	return a.Ring
}

func (k *Key) fit(lock domain.LockID) {
	if k.Held() && lock == 0 {
		k.Withheld = NoLock
	} else if k.Held() {
		k.Lock.ID = lock
	}
}

// OfflineFor is the longest that an app may use a key without asking again.
const OfflineFor = 8 * time.Hour

// expiry returns when a unit's answer runs out, for an app that signed in at issuedAt.
// A kept key must not outlive the decision that gave it, which rent that is about to be charged may end.
func expiry(unit *domain.Unit, issuedAt time.Time) time.Time {
	soonest := issuedAt.Add(OfflineFor)
	for _, next := range []time.Time{unit.Decision.NextChangeAt, unit.Outlook.ChangesAt} {
		if !next.IsZero() && next.Before(soonest) {
			soonest = next
		}
	}
	return soonest
}
