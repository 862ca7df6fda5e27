package domain

import "time"

// EventType names what an outgoing webhook is about.
type EventType string

// The types of event. Those about trouble are a TroubledSystem with ".troubled" or ".recovered".
const (
	EventAccessChanged  EventType = "unit.access_changed"
	EventKeyGranted     EventType = "key.granted"
	EventKeyRevoked     EventType = "key.revoked"
	EventTenancyStarted EventType = "tenancy.started"
	EventTenancyEnded   EventType = "tenancy.ended"
	EventTest           EventType = "test"
)

// EventData is the data of any event but a change of access. Its ids are ULIDs, and it is published as it is stored.
type EventData struct {
	Location   string `json:"location_id,omitzero"`
	Tenant     string `json:"tenant_id,omitzero"`
	Pass       string `json:"pass_id,omitzero"`
	Unit       string `json:"unit_id,omitzero"`
	EntryPoint string `json:"entry_point_id,omitzero"`
	Cause      string `json:"cause,omitzero"`
}

// WebhookEvent is one entry in the log from which a company's endpoints are sent.
type WebhookEvent struct {
	ULID      string
	Position  int64
	Type      EventType
	At        time.Time
	HistoryID ID[HistoryEntry] // of a change of access, in place of Data
	Data      EventData
}

// Endpoint is an address to which a company's events are sent.
type Endpoint struct {
	ID           ID[Endpoint]
	ULID         string
	CompanyID    CompanyID
	Label        string // the address, less its query
	SealedURL    []byte
	SealedSecret []byte
	Position     int64 // of the last event that it accepted
	Failures     int   // in a row
	Error        string
	FailingSince time.Time
	RetryAt      time.Time
	DisabledAt   time.Time
	DeliveredAt  time.Time
	CreatedAt    time.Time
}

// Disabled reports whether sending has stopped until an admin resumes it.
func (e Endpoint) Disabled() bool { return !e.DisabledAt.IsZero() }

// CallLog names the log of the endpoint's deliveries. It takes the ULID, since the number of a deleted row can be used again.
func (e Endpoint) CallLog() CallLog { return CallLog("webhook:" + e.ULID) }
