package store

import "hasp/internal/domain"

// LocationRevision says how far a location's changes have come.
type LocationRevision struct {
	ID       domain.LocationID
	Revision domain.Revision
}

// LocationRevisions returns the revision of each location in scope, by name.
func (tx *Tx) LocationRevisions(scope domain.Scope) ([]LocationRevision, error) {
	c := within(scope, "company_id", "id")
	return list(tx, func(l *LocationRevision) []any { return []any{&l.ID, &l.Revision} },
		`SELECT id, revision FROM locations`+c.where()+` ORDER BY sort_key, id`, c.args...)
}
