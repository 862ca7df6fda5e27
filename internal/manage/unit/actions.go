package unit

import (
	"cmp"

	"hasp/internal/apply"
	"hasp/internal/base/fault"
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
	"hasp/internal/explain"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// fixed is a manager's action whose change does not depend on what is stored.
func fixed(topic domain.Topic, summary string, change apply.Change) Action {
	return NewAction(summary, func(*store.Tx, *domain.Unit, domain.Location) (apply.Change, error) { return change, nil }).about(topic)
}

// ReEvaluate decides a unit again from the facts in hand. It fetches nothing.
func ReEvaluate() Action {
	action := fixed(domain.TopicFacts, "Re-evaluated %s", apply.Change{})
	action.needs = permission.Read
	return action
}

// EditFacts writes the facts that an update mentions.
func EditFacts(update fact.Update) Action {
	return fixed(domain.TopicFacts, "", apply.Change{Update: update})
}

// SetAuction sets or clears the auction flag.
func SetAuction(on bool) Action {
	return fixed(domain.TopicFacts, setOrCleared(on)+" the auction flag on %s", apply.Change{Update: fact.Update{Auction: fact.Set(on)}})
}

// SetUnrentable sets or clears the unrentable flag.
func SetUnrentable(on bool) Action {
	return fixed(domain.TopicFacts, setOrCleared(on)+" the unrentable flag on %s", apply.Change{Update: fact.Update{Unrentable: fact.Set(on)}})
}

func setOrCleared(on bool) string {
	if on {
		return "Set"
	}
	return "Cleared"
}

// Rename gives a unit another name.
func Rename(name string) Action {
	return NewAction("Renamed %s", func(*store.Tx, *domain.Unit, domain.Location) (apply.Change, error) {
		if name == "" {
			return apply.Change{}, fault.Field("name", "Give the unit a name.")
		}
		return apply.Change{Name: fact.Set(name)}, nil
	}).WithDetail(func(_ explain.Formatter, u domain.Snapshot) string { return " to " + u.Name })
}

// SetSize gives a unit a size, or none.
func SetSize(size string) Action {
	return fixed(domain.TopicFacts, "Changed the size of %s", apply.Change{Size: fact.Set(domain.TidySize(size))})
}

// Archive puts a unit away. It keeps its lock and history.
func Archive() Action {
	return fixed(domain.TopicFacts, "Archived %s", apply.Change{Listed: fact.Set(false)})
}

// Restore brings an archived unit back as it was.
func Restore() Action {
	return fixed(domain.TopicFacts, "Restored %s", apply.Change{Listed: fact.Set(true)})
}

// MoveOut ends a unit's tenancy.
func MoveOut() Action {
	return fixed(domain.TopicFacts, "Moved the tenant out of %s", apply.Change{Update: fact.Update{Occupied: fact.Set(false)}})
}

// MoveIn lets a unit to the tenant with that ULID or, given none, to a new tenant with these details.
func MoveIn(tenantULID string, details fact.Details, update fact.Update) Action {
	return NewAction("Moved a tenant into %s", func(tx *store.Tx, unit *domain.Unit, at domain.Location) (apply.Change, error) {
		if unit.Occupied && unit.TenantID != 0 {
			sitting, err := tx.TenantByID(unit.TenantID)
			return apply.Change{}, cmp.Or[error](err, fault.New(fault.Conflict, "%s is already rented to %s. Move them out first, or choose another unit.", unit.Name, sitting.Label()))
		}
		tenant := apply.Tenant{Details: details}
		if tenantULID != "" {
			record, err := tx.Tenant(at.Scope(), tenantULID)
			if fault.Is(err, fault.NotFound) {
				err = fault.Field("tenant", "Choose one of this location's tenants.")
			}
			if err != nil {
				return apply.Change{}, err
			}
			tenant = apply.Tenant{ID: record.ID}
		}
		update.Occupied = fact.Set(true)
		return apply.Change{Update: update, Tenant: fact.Set(tenant)}, nil
	}).WithDetail(func(_ explain.Formatter, u domain.Snapshot) string {
		return ": " + domain.Tenant{Person: u.Tenant}.Label()
	})
}

// SetZone moves a unit to the zone with that ULID or, given none, out of every zone.
func SetZone(zoneULID string) Action {
	return NewAction("Changed the zone of %s", func(tx *store.Tx, _ *domain.Unit, at domain.Location) (apply.Change, error) {
		zone, err := zoneAt(tx, at, zoneULID)
		return apply.Change{Zone: fact.Set(zone)}, err
	}).about(domain.TopicHardware).WithDetail(func(_ explain.Formatter, u domain.Snapshot) string { return " to " + cmp.Or(u.ZoneName, "none") })
}

func zoneAt(tx *store.Tx, at domain.Location, ulid string) (domain.ZoneID, error) {
	if ulid == "" {
		return 0, nil
	}
	zone, err := tx.Zone(at.Scope(), ulid)
	if fault.Is(err, fault.NotFound) {
		err = fault.Field("zone", "Choose one of this location's zones.")
	}
	return zone.ID, err
}

// PairLock puts the lock with that serial on a unit, and adds the lock if it is new. It cannot be previewed.
func (s *Service) PairLock(serial string) Action {
	return NewAction("Paired a lock with %s", func(tx *store.Tx, _ *domain.Unit, at domain.Location) (apply.Change, error) {
		lock, err := s.locks.FindOrAdd(tx, at, serial)
		return apply.Change{Lock: fact.Set(lock.ID)}, err
	}).about(domain.TopicHardware).WithDetail(func(explain.Formatter, domain.Snapshot) string { return ": " + text.Tidy(serial) })
}

// UnpairLock takes a unit's lock off it.
func UnpairLock() Action {
	return fixed(domain.TopicHardware, "Unpaired the lock of %s", apply.Change{Lock: fact.Clear[domain.LockID]()})
}
