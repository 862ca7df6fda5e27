package store

// EntryPointID identifies an entry point.
type EntryPointID = ID[EntryPoint]

// EntryPointType says what sort of way in an entry point is.
type EntryPointType string

// The types of entry point.
const (
	Gate         EntryPointType = "gate"
	InteriorDoor EntryPointType = "interior"
	ExteriorDoor EntryPointType = "exterior"
	RollUpDoor   EntryPointType = "roll_up"
	OtherEntry   EntryPointType = "other"
)

// EntryPoint is a gate or door that leads to one or more zones.
type EntryPoint struct {
	ID         ID[EntryPoint]
	ULID       string
	LocationID LocationID
	Name       string
	Type       EntryPointType
	LockID     LockID
	Zones      []ZoneID
}

var entryPointColumns = columnsOf(`id ulid location_id name type lock_id`)

func entryPointFields(e *EntryPoint) []any {
	return []any{&e.ID, &e.ULID, &e.LocationID, &e.Name, &e.Type, &e.LockID}
}

// InsertEntryPoint adds an entry point with the zones that it serves, and sets its ids.
func (tx *Tx) InsertEntryPoint(e *EntryPoint) error {
	e.ULID = NewULID(tx.Now)
	if err := insert(tx, &e.ID, entryPointColumns[1:].insertInto("entry_points"), entryPointFields(e)[1:]...); err != nil {
		return err
	}
	return tx.serveZones(e)
}

func (tx *Tx) serveZones(e *EntryPoint) error {
	for _, zone := range e.Zones {
		if err := tx.exec(`INSERT INTO entry_point_zones (zone_id, entry_point_id) VALUES ($1, $2)`, zone, e.ID); err != nil {
			return err
		}
	}
	return nil
}

// EntryPoints returns a location's entry points, by name.
func (tx *Tx) EntryPoints(location LocationID) ([]EntryPoint, error) {
	var row EntryPoint
	var zone ZoneID
	var points []EntryPoint
	err := tx.each(append(entryPointFields(&row), &zone), func() error {
		if len(points) == 0 || points[len(points)-1].ID != row.ID {
			points = append(points, row)
		}
		if last := &points[len(points)-1]; zone != 0 {
			last.Zones = append(last.Zones, zone)
		}
		return nil
	}, `SELECT `+entryPointColumns.of("e")+`, ez.zone_id FROM entry_points e
		LEFT JOIN entry_point_zones ez ON ez.entry_point_id = e.id
		WHERE e.location_id = $1 ORDER BY e.name, e.id, ez.zone_id`, location)
	return points, err
}

// UpdateEntryPoint saves an entry point, its lock and the zones that it serves.
func (tx *Tx) UpdateEntryPoint(e *EntryPoint) error {
	if err := tx.exec(entryPointColumns[3:].updateIn("entry_points"), append(entryPointFields(e)[3:], e.ID)...); err != nil {
		return err
	}
	if err := tx.exec(`DELETE FROM entry_point_zones WHERE entry_point_id = $1`, e.ID); err != nil {
		return err
	}
	return tx.serveZones(e)
}

// DeleteEntryPoint removes an entry point, which leaves its lock unpaired.
func (tx *Tx) DeleteEntryPoint(id EntryPointID) error {
	return tx.exec(`DELETE FROM entry_points WHERE id = $1`, id)
}
