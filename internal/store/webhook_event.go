package store

import (
	"strconv"

	"hasp/internal/domain"
)

var webhookEventTable = tableOf("webhook_events", func(e *domain.WebhookEvent) row {
	return row{{"ulid", &e.ULID}, {"position", &e.Position}, {"type", &e.Type}, {"at", &e.At}, {"history_id", &e.HistoryID}, {"data", asJSON(&e.Data)}}
})

func (tx *Tx) appendWebhookEvent(company domain.CompanyID, e domain.WebhookEvent) error {
	e.ULID, e.At = NewULID(tx.Now), tx.Now
	return tx.insert("webhook_events", append(webhookEventTable.row(&e).without("position"), field{"company_id", company}))
}

// AppendWebhookEvent adds to a company's log. Call it only if HasWebhookEndpoints.
func (tx *Tx) AppendWebhookEvent(company domain.CompanyID, event domain.EventType, data domain.EventData) error {
	return tx.appendWebhookEvent(company, domain.WebhookEvent{Type: event, Data: data})
}

// AppendAccessEvent is AppendWebhookEvent for a unit's latest change, if that is in the event feed.
func (tx *Tx) AppendAccessEvent(unit *domain.Unit) error {
	id, err := oneOr(tx, 0, single[domain.ID[domain.HistoryEntry]],
		`SELECT e.history_id FROM unit_history h JOIN events e ON e.history_id = h.id WHERE h.unit_id = $1 AND h.version = $2`, unit.ID, unit.Version)
	if id == 0 {
		return err
	}
	return tx.appendWebhookEvent(unit.CompanyID, domain.WebhookEvent{Type: domain.EventAccessChanged, HistoryID: id})
}

// AppendKeyEvents is AppendWebhookEvent for key changes that have been recorded.
func (tx *Tx) AppendKeyEvents(at domain.Location, keys []domain.KeyChange) (err error) {
	for _, k := range keys {
		event, data := domain.EventKeyRevoked, domain.EventData{Location: at.ULID}
		if k.Gained {
			event = domain.EventKeyGranted
		}
		if k.UnitID != 0 {
			data.Unit = k.DoorULID
		} else {
			data.EntryPoint = k.DoorULID
		}
		if k.PassID != 0 {
			data.Pass, err = scalar[string](tx, `SELECT ulid FROM passes WHERE id = $1`, k.PassID)
		} else {
			data.Tenant, err = scalar[string](tx, `SELECT ulid FROM tenants WHERE id = $1`, k.TenantID)
		}
		if err != nil {
			return err
		}
		if err := tx.AppendWebhookEvent(at.CompanyID, event, data); err != nil {
			return err
		}
	}
	return nil
}

// NumberWebhookEvents gives a company's committed events the next positions, as NumberEvents does, and returns the last.
func (tx *Tx) NumberWebhookEvents(company domain.CompanyID) (head int64, err error) {
	if err := tx.LockWebhooks(company); err != nil {
		return 0, err
	}
	// The endpoints remember the head of a log that has been pruned.
	head, err = scalar[int64](tx, `SELECT COALESCE(MAX(position), 0) FROM (SELECT MAX(position) AS position FROM webhook_events WHERE company_id = $1
		UNION ALL SELECT MAX(position) FROM webhook_endpoints WHERE company_id = $1) AS heads`, company)
	if err != nil {
		return 0, err
	}
	numbered, err := tx.execCount(`UPDATE webhook_events SET position = $2 + queue.place FROM (
			SELECT id, ROW_NUMBER() OVER (ORDER BY id) AS place FROM webhook_events WHERE company_id = $1 AND position IS NULL
		) AS queue WHERE webhook_events.id = queue.id`, company, head)
	return head + numbered, err
}

// WebhookEventsAfter returns up to limit of the events that an endpoint has yet to accept, in order.
func (tx *Tx) WebhookEventsAfter(e domain.Endpoint, limit int) ([]domain.WebhookEvent, error) {
	return list(tx, webhookEventTable.fields, webhookEventTable.selectAs("e")+` WHERE e.company_id = $1 AND e.position > $2 ORDER BY e.position LIMIT `+strconv.Itoa(limit),
		e.CompanyID, e.Position)
}

// CountWebhookEventsAfter returns how many events an endpoint has yet to accept.
func (tx *Tx) CountWebhookEventsAfter(e domain.Endpoint) (int, error) {
	return scalar[int](tx, `SELECT COUNT(*) FROM webhook_events WHERE company_id = $1 AND (position > $2 OR position IS NULL)`, e.CompanyID, e.Position)
}

// PruneWebhookEvents forgets the events that no endpoint is waiting for.
func (tx *Tx) PruneWebhookEvents() error {
	return tx.exec(`DELETE FROM webhook_events WHERE NOT EXISTS (SELECT 1 FROM webhook_endpoints w
		WHERE w.company_id = webhook_events.company_id AND (webhook_events.position IS NULL OR w.position < webhook_events.position))`)
}
