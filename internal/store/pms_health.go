package store

import (
	"strings"

	"hasp/internal/domain"
)

const troubled = `(c.overdue_at <= ? OR c.state = 'rejected' OR h.run_id IS NOT NULL)`

const fromSyncs = ` FROM pms_connections c JOIN locations l ON l.id = c.location_id LEFT JOIN pms_holds h ON h.connection_id = c.id`

var selectSyncs = `SELECT ` + locationTable.of("l") + `, ` + connectionTable.of("c") + `, h.run_id IS NOT NULL` + fromSyncs

func syncStatusFields(s *domain.SyncStatus) []any {
	return append(append(locationTable.fields(&s.Location), connectionTable.fields(&s.Connection)...), &s.Held)
}

func connectedWithin(scope domain.Scope) *conditions {
	return within(scope, "c.company_id", "c.location_id").add("c.state <> ?", domain.ConnectionDraft)
}

// TroubledSyncs returns a page of the syncs in scope that are overdue, held or
// stopped by bad credentials, the longest without a good sweep first.
func (tx *Tx) TroubledSyncs(scope domain.Scope, page domain.Page) ([]domain.SyncStatus, error) {
	c := connectedWithin(scope).add(troubled, tx.Now)
	query := selectSyncs + c.where() + ` ORDER BY c.overdue_at, c.id` + c.limit(page)
	return list(tx, syncStatusFields, query, c.args...)
}

// SyncCounts counts connected locations. One that is Troubled may be in several kinds of trouble.
type SyncCounts struct{ Connected, Troubled, Overdue, Held, Rejected int }

// CountSyncs counts the connected locations in scope.
func (tx *Tx) CountSyncs(scope domain.Scope) (SyncCounts, error) {
	c := connectedWithin(scope)
	counts := `SELECT COUNT(*), COUNT(*) FILTER (WHERE ` + troubled + `), COUNT(*) FILTER (WHERE c.overdue_at <= ?),
		COUNT(h.run_id), COUNT(*) FILTER (WHERE c.state = 'rejected')`
	query := strings.ReplaceAll(counts, "?", c.bind(tx.Now)) + fromSyncs + c.where()
	fields := func(n *SyncCounts) []any { return []any{&n.Connected, &n.Troubled, &n.Overdue, &n.Held, &n.Rejected} }
	return one(tx, "count", fields, query, c.args...)
}

// CountSources counts a location's live units by who owns them.
func (tx *Tx) CountSources(location domain.LocationID) (domain.SourceCounts, error) {
	from := func(source string) string {
		return `CAST(COALESCE(SUM(units) FILTER (WHERE source_type = ` + source + `), 0) AS BIGINT)`
	}
	return one(tx, "count", func(n *domain.SourceCounts) []any { return []any{&n.Standalone, &n.Push, &n.Pull} },
		`SELECT `+from("$2")+`, `+from("$3")+`, `+from("$4")+` FROM unit_counts WHERE location_id = $1`, location, domain.Standalone, domain.Push, domain.Pull)
}

// CountSittingTenants returns how many tenants hold a live unit at a location.
func (tx *Tx) CountSittingTenants(location domain.LocationID) (int, error) {
	return scalar[int](tx, `SELECT COUNT(DISTINCT tenant_id) FROM units WHERE location_id = $1 AND archived_at IS NULL AND occupied = TRUE`, location)
}
