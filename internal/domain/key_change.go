package domain

import (
	"slices"
	"time"
)

// Door is what a key opens: a unit, or else an entry point.
type Door struct {
	UnitID       UnitID
	EntryPointID EntryPointID
}

// KeyChange is one door that one person gained or lost.
type KeyChange struct {
	ID         ID[KeyChange]
	CompanyID  CompanyID
	LocationID LocationID
	ActivityID ActivityID
	At         time.Time
	TenantID   TenantID
	PassID     PassID // in place of a tenant
	Door
	DoorULID, DoorName string
	Gained             bool
	// Carried says that the person's access is as it was: their key passed between
	// two of their records, or they already held it when Hasp began to record keys.
	Carried bool

	Holder string // derived: the person's name
}

// KeysGained returns the keys that somebody really gains.
func (p *Impact) KeysGained() []KeyChange { return p.keys(true) }

// KeysLost returns the keys that somebody really loses.
func (p *Impact) KeysLost() []KeyChange { return p.keys(false) }

func (p *Impact) keys(gained bool) (keys []KeyChange) {
	for _, k := range p.Keys {
		if k.Gained == gained && !k.Carried {
			keys = append(keys, k)
		}
	}
	return keys
}

// KeysBeyond returns the real changes to the keys of people who have none of these units, before or after.
// They are what is left to tell once those units have been told of.
func KeysBeyond(keys []KeyChange, units []*UnitChange) []KeyChange {
	told := map[TenantID]bool{}
	for _, u := range units {
		told[u.Before.TenantID], told[u.After.TenantID] = true, true
	}
	return slices.DeleteFunc(slices.Clone(keys), func(k KeyChange) bool { return k.Carried || told[k.TenantID] })
}

// KeysHeld adds changes up, oldest first, to the keys that they leave people with.
func KeysHeld(changes []KeyChange) []KeyChange {
	type key struct {
		TenantID
		Door
	}
	latest := map[key]int{}
	for i, k := range changes {
		latest[key{k.TenantID, k.Door}] = i
	}
	var held []KeyChange
	for i, k := range changes {
		if k.Gained && latest[key{k.TenantID, k.Door}] == i {
			held = append(held, k)
		}
	}
	return held
}
