package fake

import (
	"net/http"
	"time"
)

// Values that the fake servers hold or demand, and that must never be stored, logged or shown.
const (
	Password = "fake-pms-password-7c41e9" // every password and signing secret
	APIKey   = "fake-pms-api-key-52d0b3"
	Token    = "fake-pms-token-9a6f18" // issued at sign-in
	SSN      = "000-55-0142"
	Licence  = "D555-0100-FAKE"
	GateCode = "7391550186"
)

// ErrorText is what the fakes' errors say. Like some real ones, it quotes what it should not.
const ErrorText = "failed for " + Password + " " + APIKey + " at record " + SSN + " " + GateCode

// Reply is a fake's answer.
type Reply struct {
	Status int
	Header http.Header
	Body   []byte
}

// Protocol is one vendor's way of presenting a facility.
type Protocol struct {
	// Settings returns what connects to the server when it is served at address.
	Settings func(address string) map[string]string
	// UnitID and TenantID return the ids that the connector reports for a unit and its tenant.
	UnitID, TenantID func(Unit) string
	// Answer must not keep or change the state, or call the facility.
	Answer func(r *http.Request, body []byte, state *State) Reply
	// Fail gives the vendor's form of a failure with this status. 200 asks for an error inside a success.
	Fail func(status int, state *State) Reply
	// Webhook, if the vendor sends any, returns its request to address, which holds any URL secret.
	// secret is Hasp's secret for the connection, for vendors that send it in a header.
	Webhook func(f *Facility, address, secret string, event Event) (*http.Request, error)
}

// EventKind is what happened at the facility.
type EventKind uint8

// The events that a webhook can tell of.
const (
	OverlockApplied EventKind = iota
	OverlockRemoved
	MovedIn
	MovedOut
)

// Event is one happening. Telling of it does not change the facility.
type Event struct {
	Kind EventKind
	ID   string
	At   time.Time
	Unit Unit
}

// Page returns up to size items from offset.
func Page[T any](items []T, offset, size int) []T {
	offset = min(max(offset, 0), len(items))
	return items[offset:min(offset+size, len(items))]
}

// Each presents every item. The result is never nil, so that JSON shows an empty list.
func Each[T, R any](items []T, present func(T) R) []R {
	presented := make([]R, len(items))
	for i, item := range items {
		presented[i] = present(item)
	}
	return presented
}
