// Package keyring works out what a person can open, from stored decisions alone. It never decides.
package keyring

import (
	"time"

	"hasp/internal/domain"
)

// Ring is what one person can and cannot open at one location.
type Ring struct {
	Location domain.Location
	Zones    []domain.Zone // the location's, for their hours; only in a ring that is given to an app
	Units    []UnitKey     // in natural order
	Gates    []GateKey     // every entry point there, by name
}

// UnitKey is a unit, with its key or the reason that there is none.
type UnitKey struct {
	Unit domain.Unit
	Key
}

// GateKey is a gate or door, with its key or the reason that there is none.
type GateKey struct {
	EntryPoint domain.EntryPoint
	Key
	// Zones are those that the key is good for, each with its hours. With no key, they are all that it serves.
	Zones []domain.Zone
	// Through names the units that earn the key. With no key, it names those behind the gate.
	Through []string
}

// Key is the right to open one lock.
type Key struct {
	Withheld  Withheld
	Lock      domain.Lock // zero unless the key is held and is to a lock; only its id, until the ring is given its locks
	ExpiresAt time.Time   // when an app must ask again
}

// Held reports whether the person has this key.
func (k Key) Held() bool { return k.Withheld == NotWithheld }

// Withheld says why a key is not held.
type Withheld string

// The reasons.
const (
	NotWithheld   Withheld = ""
	NotPermitted  Withheld = "not_permitted"  // the unit's decision, or that of every unit behind the gate, says why
	NotMovedIn    Withheld = "not_moved_in"   // an override opens the unit, but it is not occupied
	DecisionDue   Withheld = "decision_due"   // the decision has run out, and the clock has yet to make the next
	NoLock        Withheld = "no_lock"        // no smart lock is paired with it
	NoUnitsBehind Withheld = "no_units_there" // the gate leads to none of the tenant's units
)

// FillLocks gives each key that is held the rest of its lock's record.
func (r Ring) FillLocks(find func(domain.LockID) (domain.Lock, error)) (err error) {
	fill := func(k *Key) {
		if k.Lock.ID != 0 && err == nil {
			k.Lock, err = find(k.Lock.ID)
		}
	}
	for i := range r.Units {
		fill(&r.Units[i].Key)
	}
	for i := range r.Gates {
		fill(&r.Gates[i].Key)
	}
	return err
}
