package store

import "hasp/internal/domain"

var entryPointTable = tableOf("entry_points", func(e *domain.EntryPoint) row {
	return row{
		{"id", &e.ID}, {"ulid", &e.ULID}, {"location_id", &e.LocationID}, {"name", &e.Name}, {"type", &e.Type}, {"lock_id", &e.LockID},
	}
})

// InsertEntryPoint adds an entry point with the zones that it serves, and sets its ids.
func (tx *Tx) InsertEntryPoint(e *domain.EntryPoint) error {
	e.ULID = NewULID(tx.Now)
	if err := entryPointTable.insert(tx, e); err != nil {
		return err
	}
	return tx.serveZones(e)
}

func (tx *Tx) serveZones(e *domain.EntryPoint) error {
	for _, zone := range e.Zones {
		if err := tx.exec(`INSERT INTO entry_point_zones (zone_id, entry_point_id) VALUES ($1, $2)`, zone, e.ID); err != nil {
			return err
		}
	}
	return nil
}

// EntryPoints returns a location's entry points, by name.
func (tx *Tx) EntryPoints(location domain.LocationID) ([]domain.EntryPoint, error) {
	var row domain.EntryPoint
	var zone domain.ZoneID
	var points []domain.EntryPoint
	err := tx.each(append(entryPointTable.fields(&row), &zone), func() error {
		if len(points) == 0 || points[len(points)-1].ID != row.ID {
			points = append(points, row)
		}
		if last := &points[len(points)-1]; zone != 0 {
			last.Zones = append(last.Zones, zone)
		}
		return nil
	}, `SELECT `+entryPointTable.of("e")+`, ez.zone_id FROM entry_points e
		LEFT JOIN entry_point_zones ez ON ez.entry_point_id = e.id
		WHERE e.location_id = $1 ORDER BY e.name, e.id, ez.zone_id`, location)
	return points, err
}

// UpdateEntryPoint saves an entry point, its lock and the zones that it serves.
func (tx *Tx) UpdateEntryPoint(e *domain.EntryPoint) error {
	if err := update(tx, "entry_points", e.ID, entryPointTable.row(e).without("id", "ulid", "location_id")); err != nil {
		return err
	}
	if err := tx.exec(`DELETE FROM entry_point_zones WHERE entry_point_id = $1`, e.ID); err != nil {
		return err
	}
	return tx.serveZones(e)
}

// DeleteEntryPoint removes an entry point, which leaves its lock unpaired.
func (tx *Tx) DeleteEntryPoint(id domain.EntryPointID) error {
	return tx.exec(`DELETE FROM entry_points WHERE id = $1`, id)
}
