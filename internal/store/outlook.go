package store

import (
	"time"

	"hasp/internal/domain"
)

// UnitsLosing returns a page of the units in scope that are forecast to lose access on those days, soonest first.
func (tx *Tx) UnitsLosing(scope domain.Scope, days Days, page domain.Page) ([]domain.ListedUnit, error) {
	return tx.unitsTurning(scope, "loses_on", days, page)
}

// UnitsGaining is UnitsLosing for the units that gain access.
func (tx *Tx) UnitsGaining(scope domain.Scope, days Days, page domain.Page) ([]domain.ListedUnit, error) {
	return tx.unitsTurning(scope, "gains_on", days, page)
}

func (tx *Tx) unitsTurning(scope domain.Scope, column string, days Days, page domain.Page) ([]domain.ListedUnit, error) {
	c := onDays(scope, "u", column, days)
	order := ` ORDER BY u.` + column + `, u.location_id, u.sort_key, u.id`
	ids := `SELECT u.id FROM units u` + c.where() + order + c.limit(page)
	return list(tx, listedUnitFields, selectListedUnits+` WHERE u.id IN (`+ids+`)`+order, c.args...)
}

// Timezones returns each timezone that a location in scope has.
func (tx *Tx) Timezones(scope domain.Scope) ([]*time.Location, error) {
	c := within(scope, "company_id", "id")
	return list(tx, func(zone **time.Location) []any { return []any{timezone{zone}} }, `SELECT DISTINCT timezone FROM locations`+c.where(), c.args...)
}

// ChangesSince returns a page of the changes in scope after a time, newest first, and whether there are more.
func (tx *Tx) ChangesSince(scope domain.Scope, since time.Time, page domain.Page) (changes []domain.RecentChange, more bool, err error) {
	c := withinNarrowed(scope, scope.Limited, "e.company_id", "e.location_id").add("e.at > ?", since)
	if scope.EveryCompany && !scope.Limited {
		c.add("e.company_id IN (SELECT id FROM companies)")
	}
	const order = ` ORDER BY e.at DESC, e.history_id DESC`
	ids := `SELECT e.history_id FROM events e` + c.where() + order + c.limitFrom((page.Number-1)*page.Size, page.Size+1)
	changes, err = list(tx, func(r *domain.RecentChange) []any {
		return []any{
			&r.At, &r.UnitULID, &r.Place.ULID, &r.Place.Name, &r.Place.Country, timezone{&r.Place.Zone}, outcomeField(&r.Before), asJSON(&r.After),
			&r.Author.UserID, &r.Author.Name, &r.Author.Via,
		}
	}, `SELECT e.at, u.ulid, l.ulid, l.name, l.country, l.timezone, e.outcome_before, h.unit_after, h.author_id, h.author_name, h.via
		FROM events e JOIN unit_history h ON h.id = e.history_id JOIN units u ON u.id = h.unit_id JOIN locations l ON l.id = e.location_id
		WHERE e.history_id IN (`+ids+`)`+order, c.args...)
	return changes[:min(len(changes), page.Size)], len(changes) > page.Size, err
}
