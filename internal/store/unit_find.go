package store

import (
	"slices"
	"time"

	"cmp"

	"hasp/internal/base/text"
	"hasp/internal/domain"
)

// Unit returns the unit with that ULID, archived or not.
func (tx *Tx) Unit(scope domain.Scope, ulid string) (domain.Unit, error) {
	c := within(scope, "u.company_id", "u.location_id").add("u.ulid = ?", ulid)
	return one(tx, "unit", unitTable.fields, selectUnits+c.where(), c.args...)
}

// UnitByID returns the unit that a row in hand refers to.
func (tx *Tx) UnitByID(id domain.UnitID) (domain.Unit, error) {
	return one(tx, "unit", unitTable.fields, selectUnits+` WHERE u.id = $1`, id)
}

// UnitsAt returns every unit of a location, archived ones included, in no order.
func (tx *Tx) UnitsAt(location domain.LocationID) ([]domain.Unit, error) {
	live, err := tx.keptCounts(domain.Everything, domain.UnitFilter{Location: location})
	if err != nil {
		return nil, err
	}
	return appendRows(make([]domain.Unit, 0, max(live.Total(), 0)), tx, unitTable.fields, selectUnits+` WHERE u.location_id = $1`, location)
}

// LiveUnitsAt returns a location's units that are not archived, in natural order.
func (tx *Tx) LiveUnitsAt(location domain.LocationID) ([]domain.Unit, error) {
	return list(tx, unitTable.fields, selectUnits+` WHERE u.location_id = $1 AND u.archived_at IS NULL ORDER BY u.sort_key, u.id`, location)
}

// UnitsPassing returns the units that pass a filter in natural order or, given a ULID, at most that one.
func (tx *Tx) UnitsPassing(filter domain.UnitFilter, ulid string) ([]domain.Unit, error) {
	c := unitConditions(filter, domain.Everything)
	ifSet(c, "u.ulid = ?", ulid)
	return list(tx, unitTable.fields, selectUnits+c.where()+` ORDER BY u.sort_key, u.id`, c.args...)
}

// UnitsNamed returns a location's units of that name in any letter case, archived ones included.
// Staff cannot give two units one name, but a PMS or partner can.
func (tx *Tx) UnitsNamed(location domain.LocationID, name string) ([]domain.Unit, error) {
	return list(tx, unitTable.fields, selectUnits+` WHERE u.location_id = $1 AND u.name_key = $2`, location, text.Key(name))
}

// UnitsWithExternalID returns the units in scope that any source knows by that id, archived ones included.
func (tx *Tx) UnitsWithExternalID(scope domain.Scope, externalID string) ([]domain.Unit, error) {
	c := within(scope, "u.company_id", "u.location_id").add("u.crm_unit_id = ?", externalID)
	return list(tx, unitTable.fields, selectUnits+c.where(), c.args...)
}

// UnitsOfTenant returns the units that are linked to a tenant, archived ones included, in natural order.
func (tx *Tx) UnitsOfTenant(tenant domain.TenantID) ([]domain.Unit, error) {
	return list(tx, unitTable.fields, selectUnits+` WHERE u.tenant_id = $1 ORDER BY u.sort_key, u.id`, tenant)
}

// DueUnit is a unit whose decision has run out.
type DueUnit struct {
	ID         domain.UnitID
	LocationID domain.LocationID
}

// DueUnits returns up to limit units whose next change has come, the longest overdue first, leaving out some locations.
func (tx *Tx) DueUnits(now time.Time, limit int, except []domain.LocationID) ([]DueUnit, error) {
	return tx.unitsDueBy("next_change_at", now, limit, except)
}

func (tx *Tx) unitsDueBy(column string, now time.Time, limit int, except []domain.LocationID) ([]DueUnit, error) {
	c := new(conditions).add(column+" <= ?", now)
	if len(except) > 0 {
		oneOf(c, "location_id NOT", except)
	}
	query := `SELECT id, location_id FROM units` + c.where() + ` ORDER BY ` + column + c.limit(domain.Page{Size: limit})
	return list(tx, func(d *DueUnit) []any { return []any{&d.ID, &d.LocationID} }, query, c.args...)
}

// HouseholdOf loads a unit's location and its tenant's other units.
func (tx *Tx) HouseholdOf(unit domain.Unit) (domain.Household, error) {
	location, err := tx.LocationByID(unit.LocationID)
	h := domain.Household{Location: location, Units: []domain.Unit{unit}}
	if err != nil || unit.TenantID == 0 {
		return h, err
	}
	if h.Units, err = tx.UnitsOfTenant(unit.TenantID); err != nil {
		return h, err
	}
	h.Units = slices.DeleteFunc(h.Units, func(u domain.Unit) bool { return u.Archived() && u.ID != unit.ID })
	h.Subject = slices.IndexFunc(h.Units, func(u domain.Unit) bool { return u.ID == unit.ID })
	return h, nil
}

// UnitForUpdate returns a unit and its location, which no other write can change until this transaction ends.
func (tx *Tx) UnitForUpdate(scope domain.Scope, ulid string) (unit domain.Unit, location domain.Location, err error) {
	if unit, err = tx.Unit(scope, ulid); err != nil {
		return unit, location, err
	}
	if err = tx.LockLocation(unit.LocationID); err != nil {
		return unit, location, err
	}
	if unit, err = tx.UnitByID(unit.ID); err != nil {
		return unit, location, err
	}
	location, err = tx.LocationByID(unit.LocationID)
	return unit, location, err
}

// UnitIDs returns the ids of all the units in scope that pass a filter, in order.
func (tx *Tx) UnitIDs(scope domain.Scope, filter domain.UnitFilter, order domain.UnitOrder) ([]domain.UnitID, error) {
	c := unitConditions(filter, scope)
	return list(tx, single[domain.UnitID], `SELECT u.id FROM units u`+c.where()+` ORDER BY `+unitOrders[order], c.args...)
}

// ListedUnitsByID returns the units with ids that came from UnitIDs, in the same order.
func (tx *Tx) ListedUnitsByID(ids []domain.UnitID) ([]domain.ListedUnit, error) {
	c := new(conditions)
	oneOf(c, "u.id", ids)
	units, err := list(tx, listedUnitFields, selectListedUnits+c.where(), c.args...)
	position := make(map[domain.UnitID]int, len(ids))
	for i, id := range ids {
		position[id] = i
	}
	slices.SortFunc(units, func(a, b domain.ListedUnit) int { return cmp.Compare(position[a.ID], position[b.ID]) })
	return units, err
}

// ScheduledUnits returns up to limit units whose rent or last day has come, the longest overdue first.
func (tx *Tx) ScheduledUnits(now time.Time, limit int, except []domain.LocationID) ([]DueUnit, error) {
	return tx.unitsDueBy("due_at", now, limit, except)
}
