package hardware

import (
	"cmp"
	"context"

	"hasp/internal/apply"
	"hasp/internal/base/fault"
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// Locks returns a page of a location's locks, and how many pass the filter.
func (s *Service) Locks(ctx context.Context, site Site, filter store.LockFilter, page domain.Page) (locks []domain.ListedLock, total int, err error) {
	err = s.db.Read(ctx, func(tx *store.Tx) (err error) {
		locks, total, err = tx.ListLocks(site.Location.ID, filter, page)
		return err
	})
	return locks, total, err
}

// LockDetails are what a manager says about a lock. Its key is never read back.
type LockDetails struct {
	Serial       string
	Name         string // blank if it goes by its serial
	Key          string // blank keeps the present key; a new lock then gets a generated one
	NewKey       bool   // generate a key in place of the present one
	Unit         string // the name of the unit that it is on, or blank
	OnEntryPoint bool   // read only: it is on a gate or door, and is paired from there
}

// Describe words all that SaveLock can change, but for the key.
func (d LockDetails) Describe() text.Description {
	return text.Description{{What: "serial", Is: d.Serial}, {What: "name", Is: d.Name}, {What: "unit", Is: d.Unit}}
}

// Lock returns the details of a location's lock.
func (s *Service) Lock(ctx context.Context, actor permission.Actor, site Site, ulid string) (LockDetails, error) {
	return permission.Reading(ctx, s.db, actor, permission.Manage, func(tx *store.Tx) (LockDetails, error) {
		lock, err := tx.Lock(site.Location.Scope(), ulid)
		if err != nil {
			return LockDetails{}, err
		}
		return detailsOf(tx, lock)
	})
}

func detailsOf(tx *store.Tx, lock domain.Lock) (LockDetails, error) {
	details := LockDetails{Serial: lock.Serial, OnEntryPoint: lock.EntryPointID != 0}
	if lock.Name != lock.Serial {
		details.Name = lock.Name
	}
	if lock.UnitID == 0 {
		return details, nil
	}
	unit, err := tx.UnitByID(lock.UnitID)
	details.Unit = unit.Name
	return details, err
}

// SaveLock changes the lock with that ULID or, given none, adds one. Seen is the token of its description, or blank.
func (s *Service) SaveLock(ulid string, in LockDetails, seen string) Edit {
	return func(tx *store.Tx, site Site) (effect Effect, err error) {
		lock, err := s.lockToSave(tx, site, ulid, in.Serial)
		if err != nil {
			return effect, err
		}
		stored, err := detailsOf(tx, lock)
		if err != nil {
			return effect, err
		}
		unit := lock.UnitID
		if text.Key(in.Unit) != text.Key(stored.Unit) {
			if unit, err = unitToPair(tx, site, in.Unit); err != nil {
				return effect, err
			}
			effect.changes = move(lock, unit)
		}
		lock.Serial, lock.Name, lock.UnitID = in.Serial, cmp.Or(in.Name, in.Serial), unit
		saved, err := detailsOf(tx, lock)
		if err != nil {
			return effect, err
		}
		if ulid == "" {
			effect.summary = "Added lock " + lock.Serial
		} else if effect.summary, err = edited("lock "+stored.Serial, seen, stored.Describe(), saved.Describe()); err != nil {
			return effect, err
		}
		if in.Key != "" || in.NewKey {
			lock.SealedKey = s.locks.Seal(in.Key)
			if ulid != "" {
				effect.summary = cmp.Or(effect.summary, "Changed lock "+lock.Serial) + ", with a new key"
			}
		}
		effect.confined = lock.EntryPointID == 0
		return effect, tx.UpdateLock(&lock)
	}
}

// lockToSave returns the lock with that ULID or, given none, a new one. It refuses a serial that is blank or another's.
func (s *Service) lockToSave(tx *store.Tx, site Site, ulid, serial string) (lock domain.Lock, err error) {
	if ulid != "" {
		if lock, err = tx.Lock(site.Location.Scope(), ulid); err != nil {
			return lock, err
		}
	}
	switch other, err := tx.LockBySerial(site.Location.ID, serial); {
	case err == nil && other.ID != lock.ID:
		return lock, fault.Field("serial", "There is already a lock with serial %s here.", other.Serial)
	case err != nil && !fault.Is(err, fault.NotFound):
		return lock, err
	case ulid == "" || serial == "":
		return s.locks.FindOrAdd(tx, site.Location, serial)
	}
	return lock, nil
}

func unitToPair(tx *store.Tx, site Site, name string) (domain.UnitID, error) {
	if name == "" {
		return 0, nil
	}
	unit, err := liveUnit(tx, site, "unit", name)
	return unit.ID, err
}

// move returns the changes that take a lock off its unit, if it has one, and put it on another, unless that is zero.
func move(lock domain.Lock, to domain.UnitID) (changes []apply.Change) {
	if lock.UnitID != 0 {
		changes = append(changes, apply.Change{Unit: lock.UnitID, Lock: fact.Clear[domain.LockID]()})
	}
	if to != 0 {
		changes = append(changes, apply.Change{Unit: to, Lock: fact.Set(lock.ID)})
	}
	return changes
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
		return Effect{summary: "Removed lock " + lock.Serial, changes: move(lock, 0), last: func() error { return tx.DeleteLock(lock.ID) }, confined: true}, nil
	}
}
