package store

import (
	"slices"

	"strings"

	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/domain/rent"
)

var locationTable = tableOf("locations", func(l *domain.Location) row {
	return slices.Concat(row{
		{"id", &l.ID}, {"ulid", &l.ULID}, {"company_id", &l.CompanyID}, {"name", &l.Name}, {"country", &l.Country},
		{"pms_location_code", optional(&l.Code)}, {"created_at", &l.CreatedAt}, {"revision", &l.Revision}, {"sends_notices", &l.SendsNotices},
		{"keeps_books", &l.KeepsBooks}, {"late_fee", asSparseJSON(&l.LateFee)},
	}, sourcesRow(&l.Sources), policyRow(&l.Policy))
})

func sourcesRow(s *domain.Sources) row {
	return row{{"pull_source", &s.PullSource}, {"pull_facts", &s.PullFacts}, {"swept_at", &s.SweptAt}, {"push_refused", &s.PushRefused}}
}

var selectLocations = locationTable.selectAs("l")

// InsertLocation adds a location with its first policy, and sets its ids.
func (tx *Tx) InsertLocation(l *domain.Location, by domain.Author) error {
	l.ULID, l.CreatedAt = NewULID(tx.Now), tx.Now
	if err := locationTable.insert(tx, l, field{"sort_key", text.SortKey(l.Name)}); err != nil {
		return err
	}
	return tx.recordPolicy(l.ID, l.Policy, by)
}

// UpdateLocation saves a location's name, country and code.
func (tx *Tx) UpdateLocation(l domain.Location) error {
	return tx.exec(`UPDATE locations SET name = $1, sort_key = $2, country = $3, pms_location_code = $4, revision = revision + 1 WHERE id = $5`,
		l.Name, text.SortKey(l.Name), l.Country, optional(&l.Code), l.ID)
}

// SetSources saves who may write a location's facts.
func (w FactWriter) SetSources(id domain.LocationID, s domain.Sources) error {
	return update(w.Tx, "locations", id, sourcesRow(&s))
}

// SetLateFee saves a location's late fee.
func (w FactWriter) SetLateFee(id domain.LocationID, fee rent.LateFee) error {
	return update(w.Tx, "locations", id, row{{"late_fee", asSparseJSON(&fee)}})
}

// OpenBooks records that a location charges rent or records money.
func (w FactWriter) OpenBooks(id domain.LocationID) error {
	return update(w.Tx, "locations", id, row{{"keeps_books", true}})
}

// Features returns what any location in scope uses.
func (tx *Tx) Features(scope domain.Scope) (domain.Features, error) {
	c := within(scope, "l.company_id", "l.id")
	return one(tx, "location", func(f *domain.Features) []any { return []any{&f.SendsNotices, &f.KeepsBooks} }, `SELECT
		EXISTS (SELECT 1 FROM (SELECT id, company_id FROM locations WHERE sends_notices = TRUE) l`+c.where()+`),
		EXISTS (SELECT 1 FROM (SELECT id, company_id FROM locations WHERE keeps_books = TRUE) l`+c.where()+`)`, c.args...)
}

// LocationForUpdate is Location for a write that depends on it: it locks the location, and returns it as it then stands.
func (tx *Tx) LocationForUpdate(scope domain.Scope, ulid string) (domain.Location, error) {
	location, err := tx.Location(scope, ulid)
	if err != nil {
		return location, err
	}
	if err := tx.LockLocation(location.ID); err != nil {
		return location, err
	}
	return tx.LocationByID(location.ID)
}

// Location returns the location with that ULID.
func (tx *Tx) Location(scope domain.Scope, ulid string) (domain.Location, error) {
	return tx.locationWhere(scope, "l.ulid = ?", ulid)
}

// LocationIDs returns the ids of the locations with those ULIDs, each once. All must be in scope.
func (tx *Tx) LocationIDs(scope domain.Scope, ulids []string) (ids []domain.LocationID, err error) {
	for _, ulid := range slices.Compact(slices.Sorted(slices.Values(ulids))) {
		location, err := tx.Location(scope, ulid)
		if err != nil {
			return nil, err
		}
		ids = append(ids, location.ID)
	}
	return ids, nil
}

// Narrow returns the scope of the location with that ULID or, given none, the scope as it is.
func (tx *Tx) Narrow(scope domain.Scope, ulid string) (domain.Scope, error) {
	if ulid == "" {
		return scope, nil
	}
	at, err := tx.Location(scope, ulid)
	return at.Scope(), err
}

// LocationByID returns the location that a row in hand refers to.
func (tx *Tx) LocationByID(id domain.LocationID) (domain.Location, error) {
	return tx.locationWhere(domain.Everything, "l.id = ?", id)
}

// LocationByCode returns the location that a partner calls by that code.
func (tx *Tx) LocationByCode(scope domain.Scope, code string) (domain.Location, error) {
	return tx.locationWhere(scope, "l.pms_location_code = ?", code)
}

func (tx *Tx) locationWhere(scope domain.Scope, clause string, arg any) (domain.Location, error) {
	c := within(scope, "l.company_id", "l.id").add(clause, arg)
	return one(tx, "location", locationTable.fields, selectLocations+c.where(), c.args...)
}

// Locations returns a page of the locations in scope, by name.
func (tx *Tx) Locations(scope domain.Scope, page domain.Page) ([]domain.Location, error) {
	c := within(scope, "l.company_id", "l.id")
	query := selectLocations + c.where() + ` ORDER BY l.sort_key, l.id` + c.limit(page)
	return list(tx, locationTable.fields, query, c.args...)
}

// CountLocations returns how many locations are in scope.
func (tx *Tx) CountLocations(scope domain.Scope) (int, error) {
	c := within(scope, "company_id", "id")
	return scalar[int](tx, `SELECT COUNT(*) FROM locations`+c.where(), c.args...)
}

// FindLocation returns the location that a reference names, or the zero Location if it names none.
func (tx *Tx) FindLocation(scope domain.Scope, ref domain.LocationRef) (domain.Location, error) {
	switch {
	case ref.ULID != "":
		return tx.Location(scope, ref.ULID)
	case ref.Code != "":
		return tx.LocationByCode(scope, ref.Code)
	}
	return domain.Location{}, nil
}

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

// BumpRevision notes that something changed at a location, so that its open pages are drawn again.
func (tx *Tx) BumpRevision(location domain.LocationID) error {
	return tx.exec(`UPDATE locations SET revision = revision + 1 WHERE id = $1`, location)
}

// Revision returns the revision of all the locations in scope.
func (tx *Tx) Revision(scope domain.Scope) (domain.Revision, error) {
	c := within(scope, "company_id", "id")
	return scalar[domain.Revision](tx, `SELECT CAST(COALESCE(SUM(revision), 0) AS BIGINT) FROM locations`+c.where(), c.args...)
}
