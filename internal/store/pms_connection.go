package store

import (
	"hasp/internal/domain"
)

var connectionTable = tableOf("pms_connections", func(c *domain.Connection) row {
	return row{
		{"id", &c.ID}, {"ulid", &c.ULID}, {"company_id", &c.CompanyID}, {"location_id", &c.LocationID}, {"connector", &c.Connector},
		{"sealed_secret", &c.SealedSecret}, {"sealed_settings", &c.SealedSettings}, {"state", &c.State}, {"poll_cursor", &c.Cursor},
		{"sweep_due_at", &c.SweepDueAt}, {"due_at", &c.DueAt}, {"overdue_at", &c.OverdueAt}, {"failures", &c.Failures}, {"error", &c.Error},
		{"timezone", &c.Timezone}, {"unread_units", &c.UnreadUnits}, {"saved_at", &c.SavedAt},
	}
})

var selectConnections = connectionTable.selectAs("c")

// InsertConnection adds a connection and sets its ids.
func (tx *Tx) InsertConnection(c *domain.Connection) error {
	c.ULID = NewULID(tx.Now)
	return connectionTable.insert(tx, c)
}

// UpdateConnection saves a connection.
func (tx *Tx) UpdateConnection(c *domain.Connection) error {
	c.SavedAt = tx.Now
	return update(tx, "pms_connections", c.ID, connectionTable.row(c).without("id", "ulid", "company_id", "location_id", "connector"))
}

// DeleteConnection forgets a connection with its credentials, its held sync and its webhooks.
func (tx *Tx) DeleteConnection(id domain.ConnectionID) error {
	return tx.exec(`DELETE FROM pms_connections WHERE id = $1`, id)
}

// ConnectionAt returns a location's connection.
func (tx *Tx) ConnectionAt(location domain.LocationID) (domain.Connection, error) {
	return one(tx, "PMS connection", connectionTable.fields, selectConnections+` WHERE c.location_id = $1`, location)
}

// Connection returns the connection with that ULID, whichever company has it.
func (tx *Tx) Connection(ulid string) (domain.Connection, error) {
	return one(tx, "PMS connection", connectionTable.fields, selectConnections+` WHERE c.ulid = $1`, ulid)
}

// DueConnections returns the locations of up to limit connections with a sweep or poll due, the longest overdue first.
// One that was saved in the future is due, whatever it says.
func (tx *Tx) DueConnections(limit int) ([]domain.LocationID, error) {
	c := new(conditions).add("(due_at <= ? OR saved_at > ?)", tx.Now, tx.horizon())
	query := `SELECT location_id FROM pms_connections` + c.where() + ` ORDER BY due_at NULLS LAST` + c.limit(domain.Page{Size: limit})
	return list(tx, single[domain.LocationID], query, c.args...)
}

// PulledUnit is what a PMS calls one of its units and that unit's tenancy.
type PulledUnit struct {
	Name, UnitID, TenantID string
	LockedOut, Unmatched   bool
}

// PulledUnits returns a location's live PMS units: all of them, or those of the tenant with that PMS id.
func (tx *Tx) PulledUnits(location domain.LocationID, pmsTenantID string) ([]PulledUnit, error) {
	c := new(conditions).add("location_id = ? AND source_type = "+textArg+" AND archived_at IS NULL", location, domain.Pull)
	ifSet(c, "pms_tenant_id = ?", pmsTenantID)
	return list(tx, func(u *PulledUnit) []any {
		return []any{&u.Name, optional(&u.UnitID), optional(&u.TenantID), &u.LockedOut, &u.Unmatched}
	}, `SELECT name, crm_unit_id, pms_tenant_id, pms_lockout, occupied = TRUE AND tenant_id IS NULL FROM units`+c.where(), c.args...)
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
