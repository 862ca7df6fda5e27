package store

import (
	"cmp"
	"slices"

	"hasp/internal/domain"
)

// UnitIDs returns the ids of all the units in scope that pass a filter, in order.
func (tx *Tx) UnitIDs(scope domain.Scope, filter domain.UnitFilter, order domain.UnitOrder) ([]domain.UnitID, error) {
	c := unitConditions(filter, scope)
	return list(tx, itself[domain.UnitID], `SELECT u.id FROM units u`+c.where()+` ORDER BY `+unitOrders[order], c.args...)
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
