package store

import "hasp/internal/domain"

// PermittedButOverlocked returns a location's rented units whose tenant is let in, but that still have a padlock on.
func (tx *Tx) PermittedButOverlocked(location domain.LocationID) ([]domain.Unit, error) {
	return list(tx, unitTable.fields, selectUnits+` WHERE u.id IN (SELECT unit_id FROM overlocks WHERE location_id = $1)
		AND u.occupied AND u.access_state = 'tenant_permitted' ORDER BY u.sort_key`, location)
}

// Overlocked reports whether a padlock is recorded on a unit.
func (tx *Tx) Overlocked(unit domain.UnitID) (bool, error) {
	return scalar[bool](tx, `SELECT EXISTS (SELECT 1 FROM overlocks WHERE unit_id = $1)`, unit)
}

// SetOverlock records that a unit's padlock is on or off, and reports whether that is a change.
func (tx *Tx) SetOverlock(unit *domain.Unit, on bool) (bool, error) {
	err := tx.exec(`UPDATE units SET overlocked = $1, overlock_changed_at = $2 WHERE id = $3 AND overlocked <> $1`, on, tx.Now, unit.ID)
	if err != nil {
		return false, err
	}
	if !on {
		n, err := tx.execCount(`DELETE FROM overlocks WHERE unit_id = $1`, unit.ID)
		return n > 0, err
	}
	n, err := tx.execCount(`INSERT INTO overlocks (unit_id, location_id, put_on_at) VALUES ($1, $2, $3) ON CONFLICT (unit_id) DO NOTHING`,
		unit.ID, unit.LocationID, tx.Now)
	return n > 0, err
}
