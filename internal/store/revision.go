package store

import "hasp/internal/domain"

// Revise notes that something changed at a location, so that its open pages are drawn again.
func (tx *Tx) Revise(location domain.LocationID) error {
	return tx.exec(`UPDATE locations SET revision = revision + 1 WHERE id = $1`, location)
}

// Revision returns the revision of all the locations in scope.
func (tx *Tx) Revision(scope domain.Scope) (domain.Revision, error) {
	c := within(scope, "company_id", "id")
	return scalar[domain.Revision](tx, `SELECT CAST(COALESCE(SUM(revision), 0) AS BIGINT) FROM locations`+c.where(), c.args...)
}
