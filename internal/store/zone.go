package store

import (
	"cmp"
	"slices"

	"hasp/internal/base/text"
	"hasp/internal/domain"
)

var selectZones = `SELECT ` + zoneTable.of("z") + `, EXISTS (
		SELECT 1 FROM entry_point_zones ez JOIN entry_points e ON e.id = ez.entry_point_id
		WHERE ez.zone_id = z.id AND (e.lock_id IS NOT NULL OR EXISTS (SELECT 1 FROM keypads k WHERE k.id = e.id))) FROM zones z`

var zoneTable = tableOf("zones", func(z *domain.Zone) row {
	return row{
		{"id", &z.ID}, {"ulid", &z.ULID}, {"location_id", &z.LocationID}, {"name", &z.Name}, {"is_default", &z.IsDefault},
		{"access_start_time", &z.AccessStart}, {"access_end_time", &z.AccessEnd},
	}
})

func zoneFields(z *domain.Zone) []any { return append(zoneTable.fields(z), &z.Gated) }

// InsertZone adds a zone and sets its ids.
func (tx *Tx) InsertZone(z *domain.Zone) error {
	z.ULID = NewULID(tx.Now)
	return zoneTable.insert(tx, z)
}

// Zone returns the zone with that ULID.
func (tx *Tx) Zone(scope domain.Scope, ulid string) (domain.Zone, error) {
	c := within(scope, "l.company_id", "l.id").add("z.ulid = ?", ulid)
	return one(tx, "zone", zoneFields, selectZones+` JOIN locations l ON l.id = z.location_id`+c.where(), c.args...)
}

// Zones returns a location's zones in natural order.
func (tx *Tx) Zones(location domain.LocationID) ([]domain.Zone, error) {
	zones, err := list(tx, zoneFields, selectZones+` WHERE z.location_id = $1`, location)
	slices.SortFunc(zones, func(a, b domain.Zone) int { return cmp.Compare(text.SortKey(a.Name), text.SortKey(b.Name)) })
	return zones, err
}

// UpdateZone saves a zone. Making it the default takes that from the location's other zones.
func (tx *Tx) UpdateZone(z *domain.Zone) error {
	if z.IsDefault {
		if err := tx.exec(`UPDATE zones SET is_default = FALSE WHERE location_id = $1`, z.LocationID); err != nil {
			return err
		}
	}
	return update(tx, "zones", z.ID, zoneTable.row(z).without("id", "ulid", "location_id"))
}

// DeleteZone removes a zone that holds no units.
func (tx *Tx) DeleteZone(id domain.ZoneID) error {
	return tx.exec(`DELETE FROM zones WHERE id = $1`, id)
}

// UnitsByZone counts a location's units in each zone. Zero stands for no zone.
func (tx *Tx) UnitsByZone(location domain.LocationID) (map[domain.ZoneID]int, error) {
	counts := map[domain.ZoneID]int{}
	var zone domain.ZoneID
	var n int
	err := tx.each([]any{&zone, &n}, func() error {
		counts[zone] = n
		return nil
	}, `SELECT zone_id, COUNT(*) FROM units WHERE location_id = $1 AND archived_at IS NULL GROUP BY zone_id`, location)
	return counts, err
}

// Site returns a location's zones and entry points.
func (tx *Tx) Site(location domain.LocationID) (site domain.Site, err error) {
	if site.Location, err = tx.LocationByID(location); err != nil {
		return site, err
	}
	if site.Zones, err = tx.Zones(location); err != nil {
		return site, err
	}
	site.EntryPoints, err = tx.EntryPoints(location)
	return site, err
}
