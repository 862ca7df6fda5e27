package store

import "time"

// ConnectionState says whether a PMS is being read.
type ConnectionState string

// The states of a connection.
const (
	ConnectionDraft    ConnectionState = "draft" // its first sweep has not been confirmed
	ConnectionActive   ConnectionState = "active"
	ConnectionPaused   ConnectionState = "paused"
	ConnectionRejected ConnectionState = "rejected" // the PMS refused its credentials
)

// ConnectionID identifies a connection.
type ConnectionID = ID[Connection]

// Connection ties a location to its PMS. Hold the location before changing one.
type Connection struct {
	ID             ID[Connection]
	ULID           string
	CompanyID      CompanyID
	LocationID     LocationID
	Connector      string
	SealedSecret   []byte
	SealedSettings []byte
	State          ConnectionState
	Cursor         string
	SweepDueAt     time.Time
	DueAt          time.Time // of the next sweep or poll; zero unless it is active
	OverdueAt      time.Time // when its last good sweep becomes too old
	Failures       int       // sweeps in a row
	Error          string    // why the last sweep failed, or the credentials were refused
}

// Overdue reports whether the last good sweep is older than the schedule explains.
func (c *Connection) Overdue(now time.Time) bool {
	return !c.OverdueAt.IsZero() && !now.Before(c.OverdueAt)
}

var (
	connectionColumns = columnsOf(`id ulid company_id location_id connector sealed_secret sealed_settings state
		poll_cursor sweep_due_at due_at overdue_at failures error`)
	selectConnections = `SELECT ` + connectionColumns.of("c") + ` FROM pms_connections c`
)

func connectionFields(c *Connection) []any {
	return []any{
		&c.ID, &c.ULID, &c.CompanyID, &c.LocationID, &c.Connector, &c.SealedSecret, &c.SealedSettings, &c.State,
		&c.Cursor, &c.SweepDueAt, &c.DueAt, &c.OverdueAt, &c.Failures, &c.Error,
	}
}

// InsertConnection adds a connection and sets its ids.
func (tx *Tx) InsertConnection(c *Connection) error {
	c.ULID = NewULID(tx.Now)
	return insert(tx, &c.ID, connectionColumns[1:].insertInto("pms_connections"), connectionFields(c)[1:]...)
}

// UpdateConnection saves a connection.
func (tx *Tx) UpdateConnection(c *Connection) error {
	return tx.exec(connectionColumns[5:].updateIn("pms_connections"), append(connectionFields(c)[5:], c.ID)...)
}

// DeleteConnection forgets a connection with its credentials, its hold and its webhooks.
func (tx *Tx) DeleteConnection(id ConnectionID) error {
	return tx.exec(`DELETE FROM pms_connections WHERE id = $1`, id)
}

// ConnectionAt returns a location's connection.
func (tx *Tx) ConnectionAt(location LocationID) (Connection, error) {
	return one(tx, "PMS connection", connectionFields, selectConnections+` WHERE c.location_id = $1`, location)
}

// Connection returns the connection with that ULID, whichever company has it.
func (tx *Tx) Connection(ulid string) (Connection, error) {
	return one(tx, "PMS connection", connectionFields, selectConnections+` WHERE c.ulid = $1`, ulid)
}

// DueConnections returns the locations of up to limit connections with a sweep or poll due, the longest overdue first.
func (tx *Tx) DueConnections(limit int) ([]LocationID, error) {
	c := new(conditions).add("due_at <= ?", tx.Now)
	query := `SELECT location_id FROM pms_connections` + c.where() + ` ORDER BY due_at` + c.limit(Page{Size: limit})
	return list(tx, itself[LocationID], query, c.args...)
}

// PulledUnit is what a PMS calls one of its units and that unit's tenancy.
type PulledUnit struct {
	UnitID, TenantID     string
	LockedOut, Unmatched bool
}

// PulledUnits returns a location's live PMS units: all of them, or those of the tenant with that PMS id.
func (tx *Tx) PulledUnits(location LocationID, pmsTenantID string) ([]PulledUnit, error) {
	c := new(conditions).add("location_id = ? AND source_type = ? AND archived_at IS NULL", location, Pull)
	if pmsTenantID != "" {
		c.add("pms_tenant_id = ?", pmsTenantID)
	}
	return list(tx, func(u *PulledUnit) []any {
		return []any{optional(&u.UnitID), optional(&u.TenantID), &u.LockedOut, &u.Unmatched}
	}, `SELECT crm_unit_id, pms_tenant_id, pms_lockout, occupied = TRUE AND tenant_id IS NULL FROM units`+c.where(), c.args...)
}
