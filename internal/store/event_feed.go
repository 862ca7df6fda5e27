package store

import (
	"strconv"
	"time"

	"hasp/internal/domain"
	"hasp/internal/domain/access"
)

// FeedEvent is one change of a unit's state or reason, at its place in the company's feed.
type FeedEvent struct {
	Position     int64
	At           time.Time
	Via          domain.Via
	Before       access.Outcome
	After        domain.Snapshot
	UnitULID     string
	LocationULID string
	LocationCode string
	// The tenant is whoever has the unit afterwards, or else whoever this change took off it.
	TenantULID       string
	TenantExternalID string
}

func feedEventFields(e *FeedEvent) []any {
	return []any{
		&e.Position, &e.At, &e.Via, outcomeField(&e.Before), asJSON(&e.After), &e.UnitULID, &e.LocationULID,
		optional(&e.LocationCode), optional(&e.TenantULID), optional(&e.TenantExternalID),
	}
}

// FeedEvents returns up to limit of the numbered events in scope that follow a position, in order.
func (tx *Tx) FeedEvents(scope domain.Scope, after int64, limit int) ([]FeedEvent, error) {
	// The sum keeps the planner on the index that is already in feed order.
	c := within(scope, "e.company_id", "e.location_id + 0").add("e.position > ?", after)
	page := `SELECT e.* FROM events e` + c.where() + ` ORDER BY e.position` + c.limit(domain.Page{Size: limit})
	return list(tx, feedEventFields, `SELECT e.position, e.at, h.via, e.outcome_before, h.unit_after,
			u.ulid, l.ulid, l.pms_location_code, t.ulid, t.external_id
		FROM (`+page+`) e JOIN unit_history h ON h.id = e.history_id JOIN units u ON u.id = h.unit_id
		JOIN locations l ON l.id = e.location_id LEFT JOIN tenants t ON t.id = COALESCE(h.tenant_id, h.former_tenant_id)
		ORDER BY e.position`, c.args...)
}

// FeedHead returns the last position in a company's feed, which is 0 before its first event.
func (tx *Tx) FeedHead(company domain.CompanyID) (int64, error) {
	return scalar[int64](tx, `SELECT COALESCE(MAX(position), 0) FROM events WHERE company_id = $1`, company)
}

// HasUnnumberedEvents reports whether any of a company's events awaits its position.
func (tx *Tx) HasUnnumberedEvents(company domain.CompanyID) (bool, error) {
	return scalar[bool](tx, `SELECT EXISTS (SELECT 1 FROM events WHERE company_id = $1 AND position IS NULL)`, company)
}

// NumberEvents gives up to limit of a company's committed events the next positions, and returns how many.
// Ids would not do as positions: where writes run in parallel, a lower id can commit after a higher one.
func (tx *Tx) NumberEvents(company domain.CompanyID, limit int) (int64, error) {
	if err := tx.AdvisoryLock("feed " + strconv.FormatInt(int64(company), 10)); err != nil {
		return 0, err
	}
	head, err := tx.FeedHead(company)
	if err != nil {
		return 0, err
	}
	return tx.execCount(`UPDATE events SET position = $2 + queue.place FROM (
			SELECT history_id, ROW_NUMBER() OVER (ORDER BY history_id) AS place FROM (
				SELECT history_id FROM events WHERE company_id = $1 AND position IS NULL ORDER BY history_id LIMIT `+strconv.Itoa(limit)+`
			) AS oldest
		) AS queue WHERE events.history_id = queue.history_id`, company, head)
}

// FeedPosition returns the place in its feed of a history entry's event, which is 0 until it is numbered.
func (tx *Tx) FeedPosition(entry domain.ID[domain.HistoryEntry]) (int64, error) {
	return scalar[int64](tx, `SELECT COALESCE(position, 0) FROM events WHERE history_id = $1`, entry)
}
