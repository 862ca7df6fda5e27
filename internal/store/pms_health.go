package store

import "strings"

// SyncStatus is how a connected location's sync stands.
type SyncStatus struct {
	Location   Location // its SweptAt is the last good sync
	Connection Connection
	Held       bool // a fetch waits for a manager
}

const troubled = `(c.overdue_at <= ? OR c.state = 'rejected' OR h.run_id IS NOT NULL)`

const fromSyncs = ` FROM pms_connections c JOIN locations l ON l.id = c.location_id LEFT JOIN pms_holds h ON h.connection_id = c.id`

var selectSyncs = `SELECT ` + locationColumns.of("l") + `, ` + connectionColumns.of("c") + `, h.run_id IS NOT NULL` + fromSyncs

func syncStatusFields(s *SyncStatus) []any {
	return append(append(locationFields(&s.Location), connectionFields(&s.Connection)...), &s.Held)
}

func connectedWithin(scope Scope) *conditions {
	return within(scope, "c.company_id", "c.location_id").add("c.state <> ?", ConnectionDraft)
}

// TroubledSyncs returns a page of the syncs in scope that are overdue, held or
// stopped by bad credentials, the longest without a good sweep first.
func (tx *Tx) TroubledSyncs(scope Scope, page Page) ([]SyncStatus, error) {
	c := connectedWithin(scope).add(troubled, tx.Now)
	query := selectSyncs + c.where() + ` ORDER BY c.overdue_at, c.id` + c.limit(page)
	return list(tx, syncStatusFields, query, c.args...)
}

// SyncCounts counts connected locations. One that is Troubled may be in several kinds of trouble.
type SyncCounts struct{ Connected, Troubled, Overdue, Held, Rejected int }

// CountSyncs counts the connected locations in scope.
func (tx *Tx) CountSyncs(scope Scope) (SyncCounts, error) {
	c := connectedWithin(scope)
	counts := `SELECT COUNT(*), COUNT(*) FILTER (WHERE ` + troubled + `), COUNT(*) FILTER (WHERE c.overdue_at <= ?),
		COUNT(h.run_id), COUNT(*) FILTER (WHERE c.state = 'rejected')`
	query := strings.ReplaceAll(counts, "?", c.bind(tx.Now)) + fromSyncs + c.where()
	fields := func(n *SyncCounts) []any { return []any{&n.Connected, &n.Troubled, &n.Overdue, &n.Held, &n.Rejected} }
	return one(tx, "count", fields, query, c.args...)
}

// SourceCounts is how many live units each kind of source owns.
type SourceCounts struct{ Standalone, Push, Pull int }

// CountSources counts a location's live units by who owns them.
func (tx *Tx) CountSources(location LocationID) (SourceCounts, error) {
	from := func(source string) string {
		return `CAST(COALESCE(SUM(units) FILTER (WHERE source_type = ` + source + `), 0) AS BIGINT)`
	}
	return one(tx, "count", func(n *SourceCounts) []any { return []any{&n.Standalone, &n.Push, &n.Pull} },
		`SELECT `+from("$2")+`, `+from("$3")+`, `+from("$4")+` FROM unit_counts WHERE location_id = $1`, location, Standalone, Push, Pull)
}

// CountSittingTenants returns how many tenants hold a live unit at a location.
func (tx *Tx) CountSittingTenants(location LocationID) (int, error) {
	return scalar[int](tx, `SELECT COUNT(DISTINCT tenant_id) FROM units WHERE location_id = $1 AND archived_at IS NULL AND occupied = TRUE`, location)
}
