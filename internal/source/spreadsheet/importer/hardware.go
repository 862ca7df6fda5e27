package importer

import (
	"hasp/internal/apply"
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
	"hasp/internal/source/spreadsheet/rentroll"
)

func (b *builder) matchHardware() error {
	if !b.mayAdd {
		b.batch.Supposing = new(apply.Hardware)
	}
	if err := b.matchZones(); err != nil {
		return err
	}
	return b.tx.Gather(len(b.lines), b.matchLocks)
}

// addZone stores a new zone or, in a preview, only supposes it.
func (b *builder) addZone(name string) (domain.Zone, error) {
	zone := domain.Zone{LocationID: b.Location.ID, Name: name}
	if supposed := b.batch.Supposing; supposed != nil {
		zone.ID = domain.ZoneID(-1 - len(supposed.Zones))
		supposed.Zones = append(supposed.Zones, zone)
		return zone, nil
	}
	err := b.tx.InsertZone(&zone)
	return zone, err
}

// addLock is addZone for a lock.
func (b *builder) addLock(serial string) (domain.Lock, error) {
	if supposed := b.batch.Supposing; supposed != nil {
		lock := domain.Lock{ID: domain.LockID(-1 - len(supposed.Locks)), LocationID: b.Location.ID, Serial: serial}
		supposed.Locks = append(supposed.Locks, lock)
		return lock, nil
	}
	return b.locks.Add(b.tx, b.Location, serial)
}

func (b *builder) matchZones() error {
	zones, err := b.tx.Zones(b.Location.ID)
	if err != nil {
		return err
	}
	byName, keys := map[string]domain.ZoneID{}, map[domain.ZoneID]string{}
	for _, zone := range zones {
		key := text.Key(zone.Name)
		byName[key], keys[zone.ID] = zone.ID, key
	}
	for i := range b.lines {
		l := &b.lines[i]
		key := text.Key(l.Zone)
		if key == "" || l.unit != nil && key == keys[l.unit.ZoneID] {
			continue
		}
		if byName[key] == 0 {
			zone, err := b.addZone(l.Zone)
			if err != nil {
				return err
			}
			byName[key] = zone.ID
			b.Totals.NewZones++
			b.warn(l, rentroll.Zone, l.Zone, "This zone is new, so no gate or door serves it yet.")
		}
		l.change.Zone = fact.Set(byName[key])
	}
	return nil
}

func (b *builder) matchLocks() error {
	locks, err := b.tx.Locks(b.Location.ID, domain.Page{})
	if err != nil {
		return err
	}
	bySerial := make(map[string]domain.Lock, len(locks))
	for _, lock := range locks {
		bySerial[text.Key(lock.Serial)], b.serials[lock.ID] = lock, lock.Serial
	}
	// No two rows name one lock, so a unit whose row names any lock frees the one that it had.
	relocked := map[domain.UnitID]bool{}
	for i := range b.lines {
		if l := &b.lines[i]; l.unit != nil && l.LockSerial != "" {
			relocked[l.unit.ID] = true
		}
	}
	for i := range b.lines {
		l := &b.lines[i]
		if l.LockSerial == "" {
			continue
		}
		lock, known := bySerial[text.Key(l.LockSerial)]
		switch {
		case !known:
			if lock, err = b.addLock(l.LockSerial); err != nil {
				return err
			}
			b.serials[lock.ID] = lock.Serial
			b.Totals.NewLocks++
		case lock.EntryPointID != 0:
			b.problem(l, rentroll.LockSerial, l.LockSerial, "This lock is on a gate or door. Unpair it there first.")
		case lock.UnitID != 0 && !relocked[lock.UnitID]:
			b.problem(l, rentroll.LockSerial, l.LockSerial, "This lock is on unit %s. Unpair it there first, or give that unit another lock in this file.", b.units[lock.UnitID].Name)
		}
		l.change.Lock = fact.Set(lock.ID)
	}
	return nil
}
