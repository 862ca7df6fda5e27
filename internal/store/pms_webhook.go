package store

import "hasp/internal/domain"

var webhookTable = tableOf("pms_webhooks", func(w *domain.Webhook) row {
	return row{
		{"id", &w.ID}, {"ulid", &w.ULID}, {"connection_id", &w.ConnectionID}, {"event_key", optional(&w.Key)}, {"type", &w.Type},
		{"event", &w.Event}, {"received_at", &w.ReceivedAt}, {"status", &w.Status}, {"attempts", &w.Attempts}, {"error", &w.Error},
	}
})

var selectWebhooks = webhookTable.selectAs("w")

// InsertWebhook stores an event and sets its ULID, unless it is a repeat.
func (tx *Tx) InsertWebhook(w *domain.Webhook) (stored bool, err error) {
	w.ULID, w.ReceivedAt = NewULID(tx.Now), tx.Now
	r := webhookTable.row(w).without("id")
	n, err := tx.execCount(r.insertInto("pms_webhooks")+` ON CONFLICT DO NOTHING`, r.values()...)
	return n > 0, err
}

// UpdateWebhook saves how an event stands.
func (tx *Tx) UpdateWebhook(w *domain.Webhook) error {
	return tx.exec(`UPDATE pms_webhooks SET status = $1, attempts = $2, error = $3 WHERE ulid = $4`, w.Status, w.Attempts, w.Error, w.ULID)
}

// Webhook returns one of a connection's events.
func (tx *Tx) Webhook(connection domain.ConnectionID, ulid string) (domain.Webhook, error) {
	return one(tx, "webhook", webhookTable.fields, selectWebhooks+` WHERE w.connection_id = $1 AND w.ulid = $2`, connection, ulid)
}

// Webhooks returns a page of a connection's events with that status, newest first.
func (tx *Tx) Webhooks(connection domain.ConnectionID, status domain.WebhookStatus, page domain.Page) ([]domain.Webhook, error) {
	c := new(conditions).add("w.connection_id = ? AND w.status = ?", connection, status)
	query := selectWebhooks + c.where() + ` ORDER BY w.id DESC` + c.limit(page)
	return list(tx, webhookTable.fields, query, c.args...)
}

// CountWebhooks returns how many of a connection's events have that status.
func (tx *Tx) CountWebhooks(connection domain.ConnectionID, status domain.WebhookStatus) (int, error) {
	return scalar[int](tx, `SELECT COUNT(*) FROM pms_webhooks WHERE connection_id = $1 AND status = $2`, connection, status)
}
