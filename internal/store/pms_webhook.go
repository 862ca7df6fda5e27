package store

import "time"

// WebhookStatus says how a received event stands.
type WebhookStatus string

// The statuses of an event.
const (
	WebhookPending WebhookStatus = "pending"
	WebhookDone    WebhookStatus = "done"
	WebhookFailed  WebhookStatus = "failed" // its last attempt failed; more may follow
)

// Webhook is one event that a PMS sent.
type Webhook struct {
	ID           ID[Webhook]
	ULID         string
	ConnectionID ConnectionID
	Key          string // the same on a repeat; empty when the vendor gives events no id
	Type         string
	Event        string // JSON, or empty if the body could not be read
	ReceivedAt   time.Time
	Status       WebhookStatus
	Attempts     int
	Error        string
}

var (
	webhookColumns = columnsOf(`id ulid connection_id event_key type event received_at status attempts error`)
	selectWebhooks = `SELECT ` + webhookColumns.of("w") + ` FROM pms_webhooks w`
)

func webhookFields(w *Webhook) []any {
	return []any{&w.ID, &w.ULID, &w.ConnectionID, optional(&w.Key), &w.Type, &w.Event, &w.ReceivedAt, &w.Status, &w.Attempts, &w.Error}
}

// InsertWebhook stores an event and sets its ULID, unless it is a repeat.
func (tx *Tx) InsertWebhook(w *Webhook) (stored bool, err error) {
	w.ULID, w.ReceivedAt = NewULID(tx.Now), tx.Now
	n, err := tx.affect(webhookColumns[1:].insertInto("pms_webhooks")+` ON CONFLICT DO NOTHING`, webhookFields(w)[1:]...)
	return n > 0, err
}

// UpdateWebhook saves how an event stands.
func (tx *Tx) UpdateWebhook(w *Webhook) error {
	return tx.exec(`UPDATE pms_webhooks SET status = $1, attempts = $2, error = $3 WHERE ulid = $4`, w.Status, w.Attempts, w.Error, w.ULID)
}

// Webhook returns one of a connection's events.
func (tx *Tx) Webhook(connection ConnectionID, ulid string) (Webhook, error) {
	return one(tx, "webhook", webhookFields, selectWebhooks+` WHERE w.connection_id = $1 AND w.ulid = $2`, connection, ulid)
}

// Webhooks returns a page of a connection's events with that status, newest first.
func (tx *Tx) Webhooks(connection ConnectionID, status WebhookStatus, page Page) ([]Webhook, error) {
	c := new(conditions).add("w.connection_id = ? AND w.status = ?", connection, status)
	query := selectWebhooks + c.where() + ` ORDER BY w.id DESC` + c.limit(page)
	return list(tx, webhookFields, query, c.args...)
}

// CountWebhooks returns how many of a connection's events have that status.
func (tx *Tx) CountWebhooks(connection ConnectionID, status WebhookStatus) (int, error) {
	return scalar[int](tx, `SELECT COUNT(*) FROM pms_webhooks WHERE connection_id = $1 AND status = $2`, connection, status)
}
