package store

import (
	"cmp"
	"slices"

	"hasp/internal/base/text"
)

// ZoneID identifies a zone.
type ZoneID = ID[Zone]

// Zone is a group of units that the same gates and doors lead to.
type Zone struct {
	ID          ID[Zone]
	ULID        string
	LocationID  LocationID
	Name        string
	IsDefault   bool   // new units land here
	AccessStart string // HH:MM at the facility, or "" for all day
	AccessEnd   string
	Gated       bool // derived: an entry point with a lock serves it
}

var (
	zoneColumns = columnsOf(`ulid location_id name is_default access_start_time access_end_time`)
	selectZones = `SELECT z.id, ` + zoneColumns.of("z") + `, EXISTS (
		SELECT 1 FROM entry_point_zones ez JOIN entry_points e ON e.id = ez.entry_point_id
		WHERE ez.zone_id = z.id AND e.lock_id IS NOT NULL) FROM zones z`
)

func (z *Zone) stored() []any {
	return []any{&z.ULID, &z.LocationID, &z.Name, &z.IsDefault, &z.AccessStart, &z.AccessEnd}
}

func zoneFields(z *Zone) []any { return slices.Concat([]any{&z.ID}, z.stored(), []any{&z.Gated}) }

// InsertZone adds a zone and sets its ids.
func (tx *Tx) InsertZone(z *Zone) error {
	z.ULID = NewULID(tx.Now)
	return insert(tx, &z.ID, zoneColumns.insertInto("zones"), z.stored()...)
}

// Zone returns the zone with that ULID.
func (tx *Tx) Zone(scope Scope, ulid string) (Zone, error) {
	c := within(scope, "l.company_id", "l.id").add("z.ulid = ?", ulid)
	return one(tx, "zone", zoneFields, selectZones+` JOIN locations l ON l.id = z.location_id`+c.where(), c.args...)
}

// Zones returns a location's zones in natural order.
func (tx *Tx) Zones(location LocationID) ([]Zone, error) {
	zones, err := list(tx, zoneFields, selectZones+` WHERE z.location_id = $1`, location)
	slices.SortFunc(zones, func(a, b Zone) int { return cmp.Compare(text.SortKey(a.Name), text.SortKey(b.Name)) })
	return zones, err
}

// UpdateZone saves a zone. Making it the default takes that from the location's other zones.
func (tx *Tx) UpdateZone(z *Zone) error {
	if z.IsDefault {
		if err := tx.exec(`UPDATE zones SET is_default = FALSE WHERE location_id = $1`, z.LocationID); err != nil {
			return err
		}
	}
	return tx.exec(zoneColumns[2:].updateIn("zones"), append(z.stored()[2:], z.ID)...)
}

// DeleteZone removes a zone that holds no units.
func (tx *Tx) DeleteZone(id ZoneID) error { return tx.exec(`DELETE FROM zones WHERE id = $1`, id) }

// UnitsByZone counts a location's units in each zone. Zero stands for no zone.
func (tx *Tx) UnitsByZone(location LocationID) (map[ZoneID]int, error) {
	counts := map[ZoneID]int{}
	var zone ZoneID
	var n int
	err := tx.each([]any{&zone, &n}, func() error {
		counts[zone] = n
		return nil
	}, `SELECT zone_id, COUNT(*) FROM units WHERE location_id = $1 AND archived_at IS NULL GROUP BY zone_id`, location)
	return counts, err
}
