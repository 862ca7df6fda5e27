package store

// Revision moves on whenever anything changes at the locations that it covers.
// It is a count and not a time, because writes do not commit in the order that they began.
type Revision int64

// Revise notes that something changed at a location, so that its open pages are drawn again.
func (tx *Tx) Revise(location LocationID) error {
	return tx.exec(`UPDATE locations SET revision = revision + 1 WHERE id = $1`, location)
}

// Revision returns the revision of all the locations in scope.
func (tx *Tx) Revision(scope Scope) (Revision, error) {
	c := within(scope, "company_id", "id")
	return scalar[Revision](tx, `SELECT CAST(COALESCE(SUM(revision), 0) AS BIGINT) FROM locations`+c.where(), c.args...)
}
