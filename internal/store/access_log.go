package store

import (
	"slices"
	"strings"
	"time"

	"hasp/internal/domain"
)

var accessLogTable = tableOf("access_logs", func(a *domain.AccessLog) row {
	return row{
		{"id", &a.ID}, {"ulid", &a.ULID}, {"company_id", &a.CompanyID}, {"location_id", &a.LocationID}, {"unit_id", &a.UnitID},
		{"hardware_ulid", &a.HardwareULID}, {"hardware_name", &a.HardwareName}, {"log_key", &a.Key}, {"tenant_id", &a.TenantID},
		{"performer_ulid", &a.PerformerULID}, {"performer_name", &a.PerformerName}, {"reason", &a.Reason}, {"happened_at", &a.HappenedAt},
		{"received_at", &a.ReceivedAt}, {"visitor", &a.Visitor},
	}
})

func accessLogFields(a *domain.AccessLog) []any {
	return slices.Concat(accessLogTable.fields(a), []any{
		&a.Place.ULID, &a.Place.Name, &a.Place.Country, timezone{&a.Place.Zone}, optional(&a.UnitULID), optional(&a.UnitName),
		optional(&a.TenantExternalID),
	})
}

// InsertAccessLog records a report and sets its ids.
func (tx *Tx) InsertAccessLog(a *domain.AccessLog) error {
	a.ULID, a.ReceivedAt = NewULID(tx.Now), tx.Now
	return accessLogTable.insert(tx, a)
}

// Logged reports whether the same thing is on record for the same hardware at the same instant.
func (tx *Tx) Logged(a *domain.AccessLog) (bool, error) {
	return scalar[bool](tx, `SELECT EXISTS (SELECT 1 FROM access_logs WHERE location_id = $1 AND happened_at = $2 AND hardware_ulid = $3 AND log_key = $4)`,
		a.LocationID, a.HappenedAt, a.HardwareULID, a.Key)
}

// SetLastOpened moves a unit's last opening forward. Reports can arrive late, so it never moves back.
func (tx *Tx) SetLastOpened(unit domain.UnitID, at time.Time) error {
	return tx.exec(`UPDATE units SET last_accessed_at = $1 WHERE id = $2 AND (last_accessed_at IS NULL OR last_accessed_at < $1)`, at, unit)
}

// AccessLogFilter narrows a list of access logs. Its zero fields do not narrow it.
type AccessLogFilter struct {
	Location    domain.LocationID
	Unit        domain.UnitID
	Tenant      domain.TenantID // with the records that were merged into it
	Keys        []string
	Performer   string             // any part of the name
	From, Until time.Time          // Until is not included
	Before      domain.AccessLogID // only those that are listed after this one
}

func (f AccessLogFilter) conditions(scope domain.Scope) *conditions {
	c := within(scope, "a.company_id", "a.location_id")
	if f.Location != 0 || f.Unit != 0 || f.Tenant != 0 {
		// A sum hides a column's index from the planner, so that it picks the narrowest.
		c = withinNarrowed(scope, true, "a.company_id", "a.location_id + 0")
	}
	if f.Location != 0 && f.Unit == 0 && f.Tenant == 0 {
		c.add("a.location_id = ?", f.Location)
	} else if f.Location != 0 {
		c.add("a.location_id + 0 = ?", f.Location)
	}
	ifSet(c, "a.unit_id = ?", f.Unit)
	if f.Tenant != 0 {
		c.add(`a.tenant_id IN (WITH RECURSIVE records (id) AS (
			SELECT id FROM tenants WHERE id = ?
			UNION SELECT t.id FROM tenants t JOIN records r ON t.merged_into = r.id) SELECT id FROM records)`, f.Tenant)
	}
	if f.Before != 0 {
		c.add("(a.happened_at, a.id) < ((SELECT happened_at FROM access_logs WHERE id = ?), ?)", f.Before, f.Before)
	}
	if f.Keys != nil {
		oneOf(c, "a.log_key", f.Keys)
	}
	if f.Performer != "" {
		literal := strings.NewReplacer("!", "!!", "%", "!%", "_", "!_").Replace(f.Performer)
		c.add("LOWER(a.performer_name) LIKE LOWER(?) ESCAPE '!'", "%"+literal+"%")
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
func (tx *Tx) AccessLogs(scope domain.Scope, filter AccessLogFilter, page domain.Page) ([]domain.AccessLog, error) {
	const newestFirst = ` ORDER BY a.happened_at DESC, a.id DESC`
	c := filter.conditions(scope)
	ids := `SELECT a.id FROM access_logs a` + c.where() + newestFirst + c.limit(page)
	return list(tx, accessLogFields, `SELECT `+accessLogTable.of("a")+`, l.ulid, l.name, l.country, l.timezone, u.ulid, u.name, COALESCE(m.external_id, t.external_id)
		FROM access_logs a JOIN locations l ON l.id = a.location_id LEFT JOIN units u ON u.id = a.unit_id
		LEFT JOIN tenants t ON t.id = a.tenant_id LEFT JOIN tenants m ON m.id = t.merged_into
		WHERE a.id IN (`+ids+`)`+newestFirst, c.args...)
}

// CountAccessLogs returns how many logs in scope pass a filter. It reads them all, so it is not for pages.
func (tx *Tx) CountAccessLogs(scope domain.Scope, filter AccessLogFilter) (int, error) {
	c := filter.conditions(scope)
	return scalar[int](tx, `SELECT COUNT(*) FROM access_logs a`+c.where(), c.args...)
}

// PastHardware is a unit's hardware at some moment when a tenant had it.
type PastHardware struct {
	UnitID domain.UnitID `json:"-"`
	ZoneID domain.ZoneID `json:"zone_id"`
	LockID domain.LockID `json:"lock_id"`
}

// PastHardware returns a tenant's hardware after each change to any unit while it was theirs, newest first.
func (tx *Tx) PastHardware(tenant domain.TenantID) ([]PastHardware, error) {
	// The snapshot is scanned first, because scanning it resets the row.
	return list(tx, func(h *PastHardware) []any { return []any{asJSON(h), &h.UnitID} },
		`SELECT unit_after, unit_id FROM unit_history WHERE tenant_id = $1 ORDER BY id DESC`, tenant)
}

// EntryPointLocation returns where the entry point with that ULID is.
func (tx *Tx) EntryPointLocation(scope domain.Scope, ulid string) (domain.LocationID, error) {
	c := within(scope, "l.company_id", "l.id").add("e.ulid = ?", ulid)
	return one(tx, "entry point", single[domain.LocationID], `SELECT l.id FROM entry_points e JOIN locations l ON l.id = e.location_id`+c.where(), c.args...)
}
