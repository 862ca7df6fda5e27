package store

import (
	"strings"

	"hasp/internal/base/text"
	"hasp/internal/domain"
)

func locationNameFields(l *domain.LocationName) []any {
	return []any{&l.ID, &l.ULID, &l.Name, &l.CompanyName}
}

// LocationNames returns every location in scope, by name.
func (tx *Tx) LocationNames(scope domain.Scope) ([]domain.LocationName, error) {
	c := within(scope, "l.company_id", "l.id")
	return list(tx, locationNameFields, `SELECT l.id, l.ulid, l.name, c.name FROM locations l
		JOIN companies c ON c.id = l.company_id`+c.where()+` ORDER BY l.sort_key, l.id`, c.args...)
}

// LocationsNamed returns the locations in scope that have that name, in any letter case, or that ULID.
func (tx *Tx) LocationsNamed(scope domain.Scope, name string) ([]domain.Location, error) {
	c := within(scope, "l.company_id", "l.id").add("(l.sort_key = ? OR l.ulid = ?)", text.SortKey(name), strings.ToUpper(name))
	return list(tx, locationTable.fields, selectLocations+c.where(), c.args...)
}

// SoleLocation returns the only location in scope, or the zero Location if there are none or several.
func (tx *Tx) SoleLocation(scope domain.Scope) (domain.Location, error) {
	c := within(scope, "l.company_id", "l.id")
	locations, err := list(tx, locationTable.fields, selectLocations+c.where()+` LIMIT 2`, c.args...)
	if len(locations) != 1 {
		return domain.Location{}, err
	}
	return locations[0], err
}
