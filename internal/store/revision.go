package store

import (
	"cmp"
	"time"

	"hasp/internal/base/civil"
	"hasp/internal/domain"
)

// LocationRevision says how far a location's changes have come.
type LocationRevision struct {
	Company  domain.CompanyID
	ID       domain.LocationID
	Revision domain.Revision
}

// LocationRevisions returns the revision of each location in scope, by name.
func (tx *Tx) LocationRevisions(scope domain.Scope) ([]LocationRevision, error) {
	c := within(scope, "company_id", "id")
	return list(tx, func(l *LocationRevision) []any { return []any{&l.Company, &l.ID, &l.Revision} },
		`SELECT company_id, id, revision FROM locations`+c.where()+` ORDER BY sort_key, id`, c.args...)
}

// longestDay is more than any day lasts, so a later redraw was planned by a wrong clock.
const longestDay = 26 * time.Hour

// LocationsToRedraw returns the locations whose day or one of whose snoozes has ended.
func (tx *Tx) LocationsToRedraw() ([]domain.LocationID, error) {
	return list(tx, single[domain.LocationID], `SELECT id FROM locations WHERE redraw_at <= $1
		UNION SELECT id FROM locations WHERE redraw_at > $2 ORDER BY 1`, tx.Now, tx.Now.Add(longestDay))
}

// Redraw moves a location's revision on, and plans when time alone will next change what its pages say.
func (tx *Tx) Redraw(id domain.LocationID) error {
	if err := tx.LockLocation(id); err != nil {
		return err
	}
	at, err := tx.LocationByID(id)
	if err != nil {
		return err
	}
	return cmp.Or(tx.planRedraw(id, at.Policy.Zone), tx.BumpRevision(id))
}

func (tx *Tx) planRedraw(id domain.LocationID, zone *time.Location) error {
	return tx.exec(`UPDATE locations SET redraw_at = COALESCE((SELECT MIN(until) FROM snoozes WHERE location_id = $1 AND until > $2 AND until < $3), $3)
		WHERE id = $1`, id, tx.Now, civil.Of(tx.Now, zone).AddDays(1).Start(zone))
}
