package store

import (
	"time"

	"hasp/internal/base/text"
)

// Unit returns the unit with that ULID, archived or not.
func (tx *Tx) Unit(scope Scope, ulid string) (Unit, error) {
	c := within(scope, "u.company_id", "u.location_id").add("u.ulid = ?", ulid)
	return one(tx, "unit", unitFields, selectUnits+c.where(), c.args...)
}

// UnitByID returns the unit that a row in hand refers to.
func (tx *Tx) UnitByID(id UnitID) (Unit, error) {
	return one(tx, "unit", unitFields, selectUnits+` WHERE u.id = $1`, id)
}

// UnitsAt returns every unit of a location, archived ones included, in no order.
func (tx *Tx) UnitsAt(location LocationID) ([]Unit, error) {
	return list(tx, unitFields, selectUnits+` WHERE u.location_id = $1`, location)
}

// LiveUnitsAt returns a location's units that are not archived, in natural order.
func (tx *Tx) LiveUnitsAt(location LocationID) ([]Unit, error) {
	return list(tx, unitFields, selectUnits+` WHERE u.location_id = $1 AND u.archived_at IS NULL ORDER BY u.sort_key, u.id`, location)
}

// UnitsNamed returns a location's units of that name in any letter case, archived ones included.
// Staff cannot give two units one name, but a PMS or partner can.
func (tx *Tx) UnitsNamed(location LocationID, name string) ([]Unit, error) {
	return list(tx, unitFields, selectUnits+` WHERE u.location_id = $1 AND u.name_key = $2`, location, text.Key(name))
}

// UnitsWithExternalID returns the units in scope that any source knows by that id, archived ones included.
func (tx *Tx) UnitsWithExternalID(scope Scope, externalID string) ([]Unit, error) {
	c := within(scope, "u.company_id", "u.location_id").add("u.crm_unit_id = ?", externalID)
	return list(tx, unitFields, selectUnits+c.where(), c.args...)
}

// UnitsOfTenant returns the units that are linked to a tenant, archived ones included, in natural order.
func (tx *Tx) UnitsOfTenant(tenant TenantID) ([]Unit, error) {
	return list(tx, unitFields, selectUnits+` WHERE u.tenant_id = $1 ORDER BY u.sort_key, u.id`, tenant)
}

// DueUnit is a unit whose decision has run out.
type DueUnit struct {
	ID         UnitID
	LocationID LocationID
}

// DueUnits returns up to limit units whose next change has come, the longest overdue first.
func (tx *Tx) DueUnits(now time.Time, limit int) ([]DueUnit, error) {
	return tx.unitsDueBy("next_change_at", now, limit)
}

func (tx *Tx) unitsDueBy(column string, now time.Time, limit int) ([]DueUnit, error) {
	c := new(conditions).add(column+" <= ?", now)
	query := `SELECT id, location_id FROM units` + c.where() + ` ORDER BY ` + column + c.limit(Page{Size: limit})
	return list(tx, func(d *DueUnit) []any { return []any{&d.ID, &d.LocationID} }, query, c.args...)
}
