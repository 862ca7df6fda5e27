package domain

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

// Connection ties a location to its PMS. Lock the location before changing one.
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
	Timezone       string    // the facility's, if the PMS gave it when the settings were tested
	SavedAt        time.Time
	UnreadUnits    int // of which the last sweep could not read a fact that decides access
}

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
