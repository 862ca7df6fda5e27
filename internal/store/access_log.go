package store

import (
	"slices"
	"time"
)

// AccessLogID identifies an access log.
type AccessLogID = ID[AccessLog]

// AccessLog is an app's report of one attempt to open or close a lock or entry point.
type AccessLog struct {
	ID            ID[AccessLog]
	ULID          string
	CompanyID     CompanyID
	LocationID    LocationID
	UnitID        UnitID // zero at a gate or door
	HardwareULID  string
	HardwareName  string
	Key           string
	TenantID      TenantID // zero for staff
	PerformerULID string
	PerformerName string
	Reason        string
	HappenedAt    time.Time
	ReceivedAt    time.Time

	// Derived: where it happened.
	Place    Place
	UnitULID string
	UnitName string
}

var accessLogColumns = columnsOf(`id ulid company_id location_id unit_id hardware_ulid hardware_name log_key
	tenant_id performer_ulid performer_name reason happened_at received_at`)

func (a *AccessLog) stored() []any {
	return []any{
		&a.ID, &a.ULID, &a.CompanyID, &a.LocationID, &a.UnitID, &a.HardwareULID, &a.HardwareName, &a.Key,
		&a.TenantID, &a.PerformerULID, &a.PerformerName, &a.Reason, &a.HappenedAt, &a.ReceivedAt,
	}
}

func accessLogFields(a *AccessLog) []any {
	return slices.Concat(a.stored(), []any{
		&a.Place.ULID, &a.Place.Name, &a.Place.Country, timezone{&a.Place.Zone}, optional(&a.UnitULID), optional(&a.UnitName),
	})
}

// InsertAccessLog records a report and sets its ids.
func (tx *Tx) InsertAccessLog(a *AccessLog) error {
	a.ULID, a.ReceivedAt = NewULID(tx.Now), tx.Now
	return insert(tx, &a.ID, accessLogColumns[1:].insertInto("access_logs"), a.stored()[1:]...)
}

// NoteOpening moves a unit's last opening forward. Reports can arrive late, so it never moves back.
func (tx *Tx) NoteOpening(unit UnitID, at time.Time) error {
	return tx.exec(`UPDATE units SET last_accessed_at = $1 WHERE id = $2 AND (last_accessed_at IS NULL OR last_accessed_at < $1)`, at, unit)
}

// AccessLogFilter narrows a list of access logs. Its zero fields do not narrow it.
type AccessLogFilter struct {
	Location    LocationID
	Unit        UnitID
	Tenant      TenantID // with the records that were merged into it
	Keys        []string
	From, Until time.Time   // Until is not included
	Before      AccessLogID // only those that are listed after this one
}

func (f AccessLogFilter) conditions(scope Scope) *conditions {
	c := within(scope, "a.company_id", "a.location_id")
	if f.Location != 0 || f.Unit != 0 || f.Tenant != 0 {
		// A sum hides a column's index from the planner, so that it picks the narrowest.
		c = within(scope, "a.company_id + 0", "a.location_id + 0")
	}
	if f.Location != 0 && f.Unit == 0 && f.Tenant == 0 {
		c.add("a.location_id = ?", f.Location)
	} else if f.Location != 0 {
		c.add("a.location_id + 0 = ?", f.Location)
	}
	if f.Unit != 0 {
		c.add("a.unit_id = ?", f.Unit)
	}
	if f.Tenant != 0 {
		c.add(`a.tenant_id IN (SELECT m.id FROM tenants t JOIN tenants m ON m.location_id = t.location_id
			WHERE t.id = ? AND (m.id = t.id OR m.merged_into = t.id))`, f.Tenant)
	}
	if f.Before != 0 {
		c.add("(a.happened_at, a.id) < ((SELECT happened_at FROM access_logs WHERE id = ?), ?)", f.Before, f.Before)
	}
	if f.Keys != nil {
		oneOf(c, "a.log_key", f.Keys)
	}
	if !f.From.IsZero() {
		c.add("a.happened_at >= ?", f.From)
	}
	if !f.Until.IsZero() {
		c.add("a.happened_at < ?", f.Until)
	}
	return c
}

// AccessLogs returns a page of the logs in scope that pass a filter, newest first.
func (tx *Tx) AccessLogs(scope Scope, filter AccessLogFilter, page Page) ([]AccessLog, error) {
	const newestFirst = ` ORDER BY a.happened_at DESC, a.id DESC`
	c := filter.conditions(scope)
	ids := `SELECT a.id FROM access_logs a` + c.where() + newestFirst + c.limit(page)
	return list(tx, accessLogFields, `SELECT `+accessLogColumns.of("a")+`, l.ulid, l.name, l.country, l.timezone, u.ulid, u.name
		FROM access_logs a JOIN locations l ON l.id = a.location_id LEFT JOIN units u ON u.id = a.unit_id
		WHERE a.id IN (`+ids+`)`+newestFirst, c.args...)
}

// CountAccessLogs returns how many logs in scope pass a filter. It reads them all, so it is not for pages.
func (tx *Tx) CountAccessLogs(scope Scope, filter AccessLogFilter) (int, error) {
	c := filter.conditions(scope)
	return scalar[int](tx, `SELECT COUNT(*) FROM access_logs a`+c.where(), c.args...)
}

// Holding is a unit's hardware at some moment when a tenant had it.
type Holding struct {
	UnitID UnitID `json:"-"`
	ZoneID ZoneID `json:"zone_id"`
	LockID LockID `json:"lock_id"`
}

// Holdings returns a tenant's hardware after each change to any unit while it was theirs, newest first.
func (tx *Tx) Holdings(tenant TenantID) ([]Holding, error) {
	// The snapshot is scanned first, because scanning it resets the row.
	return list(tx, func(h *Holding) []any { return []any{asJSON(h), &h.UnitID} },
		`SELECT unit_after, unit_id FROM unit_history WHERE tenant_id = $1 ORDER BY id DESC`, tenant)
}

// EntryPointLocation returns where the entry point with that ULID is.
func (tx *Tx) EntryPointLocation(scope Scope, ulid string) (LocationID, error) {
	c := within(scope, "l.company_id", "l.id").add("e.ulid = ?", ulid)
	return one(tx, "entry point", itself[LocationID], `SELECT l.id FROM entry_points e JOIN locations l ON l.id = e.location_id`+c.where(), c.args...)
}
