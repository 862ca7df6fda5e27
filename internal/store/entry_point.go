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
	return tx.equip(e)
}

// equip gives an entry point its keypad, if it has one, and the zones that it serves.
func (tx *Tx) equip(e *domain.EntryPoint) error {
	if err := tx.fitKeypad(e); err != nil {
		return err
	}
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
	err := tx.each(append(entryPointTable.fields(&row), &row.HasKeypad, &zone), func() error {
		if len(points) == 0 || points[len(points)-1].ID != row.ID {
			points = append(points, row)
		}
		if last := &points[len(points)-1]; zone != 0 {
			last.Zones = append(last.Zones, zone)
		}
		return nil
	}, `SELECT `+entryPointTable.of("e")+`, k.id IS NOT NULL, ez.zone_id FROM entry_points e
		LEFT JOIN keypads k ON k.id = e.id LEFT JOIN entry_point_zones ez ON ez.entry_point_id = e.id
		WHERE e.location_id = $1 ORDER BY e.name, e.id, ez.zone_id`, location)
	return points, err
}

// UpdateEntryPoint saves an entry point, its lock, its keypad and the zones that it serves.
func (tx *Tx) UpdateEntryPoint(e *domain.EntryPoint) error {
	if err := update(tx, "entry_points", e.ID, entryPointTable.row(e).without("id", "ulid", "location_id")); err != nil {
		return err
	}
	if err := tx.exec(`DELETE FROM entry_point_zones WHERE entry_point_id = $1`, e.ID); err != nil {
		return err
	}
	return tx.equip(e)
}

// DeleteEntryPoint removes an entry point, which leaves its lock unpaired.
func (tx *Tx) DeleteEntryPoint(id domain.EntryPointID) error {
	return tx.exec(`DELETE FROM entry_points WHERE id = $1`, id)
}

// ListEntryPoints returns a page of the entry points in scope, without their zones and with only the ULID of their location.
func (tx *Tx) ListEntryPoints(scope domain.Scope, page domain.Page) (points []domain.Placed[domain.EntryPoint], total int, err error) {
	c := within(scope, "l.company_id", "l.id")
	from := ` FROM entry_points e JOIN locations l ON l.id = e.location_id LEFT JOIN keypads k ON k.id = e.id` + c.where()
	if total, err = scalar[int](tx, `SELECT COUNT(*)`+from, c.args...); err != nil {
		return nil, 0, err
	}
	query := `SELECT ` + entryPointTable.of("e") + `, k.id IS NOT NULL, l.ulid` + from + ` ORDER BY e.id` + c.limit(page)
	points, err = list(tx, func(p *domain.Placed[domain.EntryPoint]) []any {
		return append(entryPointTable.fields(&p.Found), &p.Found.HasKeypad, &p.Location.ULID)
	}, query, c.args...)
	return points, total, err
}
