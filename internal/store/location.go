package store

import (
	"time"

	"hasp/internal/base/money"
	"hasp/internal/base/text"
	"hasp/internal/domain/access"
	"hasp/internal/domain/fact"
)

// LocationID identifies a location.
type LocationID = ID[Location]

// Location is one facility.
type Location struct {
	ID        ID[Location]
	ULID      string
	CompanyID CompanyID
	Name      string
	Country   string
	Code      string // what a partner or PMS calls it
	Policy    access.Policy
	Sources
	CreatedAt time.Time
	Revision  Revision // when it was read
}

// Sources says who, besides staff, may write a location's facts.
type Sources struct {
	PullSource  string     // the connected PMS's source identifier, or ""
	PullFacts   fact.Kinds // what its sweeps read; managers may keep the rest by hand
	SweptAt     time.Time  // when its last whole roster was observed
	PushRefused bool       // a partner was disconnected, and has not been let back
}

// Scope returns the scope that sees this location alone.
func (l Location) Scope() Scope {
	return Scope{Company: l.CompanyID, Limited: true, Locations: []LocationID{l.ID}}
}

// Currency returns the currency of the location's country.
func (l Location) Currency() money.Currency { return money.CurrencyOf(l.Country) }

var (
	locationColumns = append(columnsOf(`id ulid company_id name country pms_location_code
		pull_source pull_facts swept_at push_refused created_at revision`), policyColumns...)
	selectLocations = `SELECT ` + locationColumns.of("l") + ` FROM locations l`
)

func locationFields(l *Location) []any {
	return append([]any{
		&l.ID, &l.ULID, &l.CompanyID, &l.Name, &l.Country, optional(&l.Code),
		&l.PullSource, &l.PullFacts, &l.SweptAt, &l.PushRefused, &l.CreatedAt, &l.Revision,
	}, policyFields(&l.Policy)...)
}

// InsertLocation adds a location with its first policy, and sets its ids.
func (tx *Tx) InsertLocation(l *Location, by Author) error {
	l.ULID, l.CreatedAt = NewULID(tx.Now), tx.Now
	statement := append(columns{"sort_key"}, locationColumns[1:]...).insertInto("locations")
	if err := insert(tx, &l.ID, statement, append([]any{text.SortKey(l.Name)}, locationFields(l)[1:]...)...); err != nil {
		return err
	}
	return tx.recordPolicy(l.ID, l.Policy, by)
}

// UpdateLocation saves a location's name, country and code.
func (tx *Tx) UpdateLocation(l Location) error {
	return tx.exec(`UPDATE locations SET name = $1, sort_key = $2, country = $3, pms_location_code = $4 WHERE id = $5`,
		l.Name, text.SortKey(l.Name), l.Country, optional(&l.Code), l.ID)
}

// SetSources saves who may write a location's facts. It is for the apply line.
func (tx *Tx) SetSources(id LocationID, s Sources) error {
	return tx.exec(`UPDATE locations SET pull_source = $1, pull_facts = $2, swept_at = $3, push_refused = $4 WHERE id = $5`,
		s.PullSource, int64(s.PullFacts), s.SweptAt, s.PushRefused, id)
}

// HeldLocation is Location for a write that depends on it: it holds the location, and returns it as it then stands.
func (tx *Tx) HeldLocation(scope Scope, ulid string) (Location, error) {
	location, err := tx.Location(scope, ulid)
	if err != nil {
		return location, err
	}
	if err := tx.HoldLocation(location.ID); err != nil {
		return location, err
	}
	return tx.LocationByID(location.ID)
}

// Location returns the location with that ULID.
func (tx *Tx) Location(scope Scope, ulid string) (Location, error) {
	return tx.locationWhere(scope, "l.ulid = ?", ulid)
}

// LocationByID returns the location that a row in hand refers to.
func (tx *Tx) LocationByID(id LocationID) (Location, error) {
	return tx.locationWhere(Everything, "l.id = ?", id)
}

// LocationByCode returns the location that a partner calls by that code.
func (tx *Tx) LocationByCode(scope Scope, code string) (Location, error) {
	return tx.locationWhere(scope, "l.pms_location_code = ?", code)
}

func (tx *Tx) locationWhere(scope Scope, clause string, arg any) (Location, error) {
	c := within(scope, "l.company_id", "l.id").add(clause, arg)
	return one(tx, "location", locationFields, selectLocations+c.where(), c.args...)
}

// Locations returns a page of the locations in scope, by name.
func (tx *Tx) Locations(scope Scope, page Page) ([]Location, error) {
	c := within(scope, "l.company_id", "l.id")
	query := selectLocations + c.where() + ` ORDER BY l.sort_key, l.id` + c.limit(page)
	return list(tx, locationFields, query, c.args...)
}

// CountLocations returns how many locations are in scope.
func (tx *Tx) CountLocations(scope Scope) (int, error) {
	c := within(scope, "company_id", "id")
	return scalar[int](tx, `SELECT COUNT(*) FROM locations`+c.where(), c.args...)
}
