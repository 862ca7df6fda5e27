package hardware

import (
	"cmp"
	"context"

	"hasp/internal/apply"
	"hasp/internal/auth"
	"hasp/internal/fact"
	"hasp/internal/fault"
	"hasp/internal/store"
)

// Locks returns a page of a location's locks, and how many pass the filter.
func (s *Service) Locks(ctx context.Context, site Site, filter store.LockFilter, page store.Page) (locks []store.ListedLock, total int, err error) {
	err = s.db.Read(ctx, func(tx *store.Tx) (err error) {
		locks, total, err = tx.ListLocks(site.Location.ID, filter, page)
		return err
	})
	return locks, total, err
}

// LockDetails are what a manager says about a lock. Its key is never read back.
type LockDetails struct {
	Serial, Name string
	Key          string // blank keeps the present key; a new lock then gets a generated one
	NewKey       bool   // generate a key in place of the present one
	Unit         string // the name of the unit that it is on, or blank
	OnEntryPoint bool   // read only: it is on a gate or door, and is paired from there
}

// Lock returns the details of a location's lock.
func (s *Service) Lock(ctx context.Context, actor auth.Actor, site Site, ulid string) (LockDetails, error) {
	if err := actor.Require(auth.Manage); err != nil {
		return LockDetails{}, err
	}
	return store.Reading(ctx, s.db, func(tx *store.Tx) (LockDetails, error) {
		lock, err := tx.Lock(site.Location.Scope(), ulid)
		details := LockDetails{Serial: lock.Serial, Name: lock.Name, OnEntryPoint: lock.EntryPointID != 0}
		if err != nil || lock.UnitID == 0 {
			return details, err
		}
		unit, err := tx.UnitByID(lock.UnitID)
		details.Unit = unit.Name
		return details, err
	})
}

// SaveLock changes the lock with that ULID or, given none, adds one.
func (s *Service) SaveLock(ulid string, in LockDetails) Edit {
	return func(tx *store.Tx, site Site) (effect Effect, err error) {
		var lock store.Lock
		if ulid != "" {
			if lock, err = tx.Lock(site.Location.Scope(), ulid); err != nil {
				return effect, err
			}
		}
		if other, err := tx.LockBySerial(site.Location.ID, in.Serial); err == nil && other.ID != lock.ID {
			return effect, fault.Field("serial", "There is already a lock with serial %s here.", other.Serial)
		} else if err != nil && !fault.Is(err, fault.NotFound) {
			return effect, err
		}

		effect.summary = "Edited lock " + in.Serial
		if ulid == "" || in.Serial == "" {
			effect.summary = "Added lock " + in.Serial
			if lock, err = s.smith.FindOrAdd(tx, site.Location, in.Serial); err != nil {
				return effect, err
			}
		} else if in.Key != "" || in.NewKey {
			effect.summary = "Changed the key of lock " + in.Serial
		}
		lock.Serial, lock.Name = in.Serial, cmp.Or(in.Name, in.Serial)
		if in.Key != "" || in.NewKey {
			lock.SealedKey = s.smith.seal(in.Key)
		}
		if effect.changes, err = pair(tx, site, lock, in.Unit); err != nil {
			return effect, err
		}
		return effect, tx.UpdateLock(&lock)
	}
}

// pair returns the changes that leave a lock on the unit of that name, or on no unit.
func pair(tx *store.Tx, site Site, lock store.Lock, unitName string) (changes []apply.Change, err error) {
	if lock.UnitID != 0 {
		if unit, err := tx.UnitByID(lock.UnitID); err != nil || unit.Name == unitName {
			return nil, err
		}
		changes = append(changes, apply.Change{Unit: lock.UnitID, Lock: fact.Clear[store.LockID]()})
	}
	if unitName == "" {
		return changes, nil
	}
	unit, err := liveUnit(tx, site, "unit", unitName)
	return append(changes, apply.Change{Unit: unit.ID, Lock: fact.Set(lock.ID)}), err
}

// DeleteLock removes a lock and its key, and takes it off its unit.
func DeleteLock(ulid string) Edit {
	return func(tx *store.Tx, site Site) (Effect, error) {
		lock, err := tx.Lock(site.Location.Scope(), ulid)
		if err != nil {
			return Effect{}, err
		}
		if lock.EntryPointID != 0 {
			return Effect{}, fault.New(fault.Conflict, "Lock %s is on a gate or door. Unpair it there first.", lock.Serial)
		}
		changes, err := pair(tx, site, lock, "")
		return Effect{"Removed lock " + lock.Serial, changes, func() error { return tx.DeleteLock(lock.ID) }}, err
	}
}
