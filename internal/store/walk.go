package store

import (
	"time"

	"hasp/internal/domain"
)

// toVisit is a unit whose padlock disagrees with its decision. It is spelled as in its index, which is how both engines know to use it.
const toVisit = `archived_at IS NULL AND (overlocked = FALSE AND lock_id IS NULL
	AND (access_state = 'auction' OR access_state = 'tenant_denied' AND access_reason <> 'future_move_in')
	OR overlocked = TRUE AND (access_state = 'tenant_permitted' OR access_state = 'vacant' AND occupied = FALSE))`

// Door is a unit's place on a walk, and its padlock.
type Door struct {
	Unit       domain.UnitID
	Zone       domain.ZoneID
	SortKey    string
	Overlocked bool
	ChangedAt  time.Time // when its padlock last went on or came off
}

const selectDoors = `SELECT id, zone_id, sort_key, overlocked, overlock_changed_at FROM units`

func doorFields(d *Door) []any {
	return []any{&d.Unit, &d.Zone, &d.SortKey, &d.Overlocked, &d.ChangedAt}
}

// Doors returns the first of a zone's doors in natural order: all of them, or those to visit. The zero zone is units in none.
func (tx *Tx) Doors(location domain.LocationID, zone domain.ZoneID, all bool, limit int) ([]Door, error) {
	c := new(conditions).add("location_id = ?", location)
	if zone == 0 {
		c.add("zone_id IS NULL")
	} else {
		c.add("zone_id = ?", zone)
	}
	if all {
		c.add("archived_at IS NULL")
	} else {
		c.add(toVisit)
	}
	// One limit for most calls keeps to one prepared statement.
	const step = 100
	doors, err := list(tx, doorFields, selectDoors+c.where()+` ORDER BY sort_key, id`+c.limit(domain.Page{Size: (limit + step - 1) / step * step}), c.args...)
	return doors[:min(len(doors), limit)], err
}

// CountDoorsToVisit counts a location's units that need a padlock put on or taken off.
func (tx *Tx) CountDoorsToVisit(location domain.LocationID) (int, error) {
	return scalar[int](tx, `SELECT COUNT(*) FROM units WHERE location_id = $1 AND `+toVisit, location)
}

// DoorsVisited returns the doors that were put right after a time, and still are.
func (tx *Tx) DoorsVisited(location domain.LocationID, since time.Time) ([]Door, error) {
	return list(tx, doorFields, selectDoors+` WHERE location_id = $1 AND overlock_changed_at > $2
		AND COALESCE(archived_at, 0) = 0 AND (`+toVisit+`) IS NOT TRUE`, location, since)
}
