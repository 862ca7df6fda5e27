package store

import (
	"strconv"

	"hasp/internal/domain"
)

var endpointTable = tableOf("webhook_endpoints", func(e *domain.Endpoint) row {
	return row{
		{"id", &e.ID}, {"ulid", &e.ULID}, {"company_id", &e.CompanyID}, {"label", &e.Label}, {"sealed_url", &e.SealedURL},
		{"sealed_secret", &e.SealedSecret}, {"position", &e.Position}, {"failures", &e.Failures}, {"error", &e.Error},
		{"failing_since", &e.FailingSince}, {"retry_at", &e.RetryAt}, {"disabled_at", &e.DisabledAt}, {"delivered_at", &e.DeliveredAt},
		{"created_at", &e.CreatedAt},
	}
})

var selectEndpoints = endpointTable.selectAs("w")

// LockWebhooks serialises changes to a company's endpoints, and the numbering of its events.
func (tx *Tx) LockWebhooks(company domain.CompanyID) error {
	return tx.AdvisoryLock("webhooks " + strconv.FormatInt(int64(company), 10))
}

// InsertEndpoint adds an endpoint and sets its ids.
func (tx *Tx) InsertEndpoint(e *domain.Endpoint) error {
	e.ULID, e.CreatedAt = NewULID(tx.Now), tx.Now
	return endpointTable.insert(tx, e)
}

// UpdateEndpoint saves how an endpoint stands.
func (tx *Tx) UpdateEndpoint(e *domain.Endpoint) error {
	return update(tx, "webhook_endpoints", e.ID, endpointTable.row(e).only("position", "failures", "error", "failing_since", "retry_at", "disabled_at", "delivered_at"))
}

// DeleteEndpoint forgets an endpoint and its secret.
func (tx *Tx) DeleteEndpoint(e domain.Endpoint) error {
	return tx.exec(`DELETE FROM webhook_endpoints WHERE id = $1`, e.ID)
}

// Endpoint returns the endpoint with that ULID.
func (tx *Tx) Endpoint(scope domain.Scope, ulid string) (domain.Endpoint, error) {
	c := within(scope, "w.company_id", "NULL").add("w.ulid = ?", ulid)
	return one(tx, "webhook", endpointTable.fields, selectEndpoints+c.where(), c.args...)
}

// EndpointForUpdate returns an endpoint that no other write can change until this transaction ends.
func (tx *Tx) EndpointForUpdate(scope domain.Scope, ulid string) (domain.Endpoint, error) {
	e, err := tx.Endpoint(scope, ulid)
	if err == nil {
		err = tx.LockWebhooks(e.CompanyID)
	}
	if err != nil {
		return e, err
	}
	return tx.Endpoint(scope, ulid)
}

// Endpoints returns a company's endpoints, oldest first.
func (tx *Tx) Endpoints(company domain.CompanyID) ([]domain.Endpoint, error) {
	return list(tx, endpointTable.fields, selectEndpoints+` WHERE w.company_id = $1 ORDER BY w.id`, company)
}

// HasWebhookEndpoints reports whether a company's events are worth logging.
func (tx *Tx) HasWebhookEndpoints(company domain.CompanyID) (bool, error) {
	return scalar[bool](tx, `SELECT EXISTS (SELECT 1 FROM webhook_endpoints WHERE company_id = $1)`, company)
}

// DueEndpoints returns the ULIDs of the endpoints that have events to be sent now.
func (tx *Tx) DueEndpoints() ([]string, error) {
	return list(tx, single[string], `SELECT w.ulid FROM webhook_endpoints w WHERE w.disabled_at IS NULL AND (w.retry_at IS NULL OR w.retry_at <= $1) AND (
		EXISTS (SELECT 1 FROM webhook_events e WHERE e.company_id = w.company_id AND e.position > w.position) OR
		EXISTS (SELECT 1 FROM webhook_events e WHERE e.company_id = w.company_id AND e.position IS NULL))`, tx.Now)
}
