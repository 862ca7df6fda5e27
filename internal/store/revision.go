package store

import "time"

// Revision moves on whenever anything changes at the locations that it covers.
type Revision struct {
	Number int64
	At     time.Time
}

// Revise notes that something changed at a location, so that its open pages are drawn again.
func (tx *Tx) Revise(location LocationID) error {
	return tx.exec(`UPDATE locations SET revision = revision + 1, revised_at = $1 WHERE id = $2`, tx.Now, location)
}

// Revision returns the revision of all the locations in scope.
func (tx *Tx) Revision(scope Scope) (Revision, error) {
	c := within(scope, "company_id", "id")
	return one(tx, "revision", func(r *Revision) []any { return []any{&r.Number, &r.At} },
		`SELECT CAST(COALESCE(SUM(revision), 0) AS BIGINT), MAX(revised_at) FROM locations`+c.where(), c.args...)
}
