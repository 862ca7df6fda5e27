package pms

import (
	"crypto/sha256"
	"crypto/subtle"
	"encoding/json"
	"net/http"
	"time"

	"hasp/internal/base/fault"
	"hasp/internal/base/outbound"
	"hasp/internal/domain/fact"
)

// Webhook is how a PMS tells of changes. Callers use Connector.Authenticate and Connector.Events.
type Webhook struct {
	Help   string // how an operator sets it up
	Verify func(settings outbound.Settings, secret string, delivery Delivery) bool
	Parse  func(settings outbound.Settings, body []byte) ([]Event, error)
}

// Delivery is a webhook request as it arrived.
type Delivery struct {
	Header    http.Header
	URLSecret string // the secret in the request's URL, if any
	Body      []byte
	Now       time.Time
}

// EventKind says what to do about an event.
type EventKind string

// The kinds of event.
const (
	UnitFacts    EventKind = "unit_facts"    // apply Facts to UnitID
	RereadUnit   EventKind = "reread_unit"   // Session.Unit
	RereadTenant EventKind = "reread_tenant" // Session.Tenant
	RereadAll    EventKind = "reread_all"    // sweep
)

// Event is one thing that a PMS announced. Unlike the body that it came in, it holds nothing private.
type Event struct {
	Kind EventKind `json:"kind"`
	ID   string    `json:"id,omitempty"` // the same on a repeat; empty when the vendor has none
	Type string    `json:"type"`         // for people
	At   time.Time `json:"at,omitzero"`  // zero when the vendor does not say

	UnitID string `json:"unit_id,omitempty"`
	// TenantID and LedgerID, where the vendor gives them, say which tenancy Facts are about.
	TenantID string      `json:"tenant_id,omitempty"`
	LedgerID string      `json:"ledger_id,omitempty"`
	Facts    fact.Update `json:"facts,omitzero"`
}

// Authenticate refuses a delivery that did not come from the PMS, with a fault.
// secret is the one that Hasp made for this connection's webhook.
func (c *Connector) Authenticate(settings outbound.Settings, secret string, delivery Delivery) error {
	if c.Webhook == nil {
		return fault.Missing("webhook")
	}
	if !c.Webhook.Verify(c.Fields.Complete(settings), secret, delivery) {
		return fault.New(fault.Unauthenticated, "The webhook's secret or signature is missing, wrong or out of date.")
	}
	return nil
}

// Events parses an authenticated body. Unknown events, and those of another facility, give none.
func (c *Connector) Events(settings outbound.Settings, body []byte) ([]Event, error) {
	if c.Webhook == nil {
		return nil, fault.Missing("webhook")
	}
	return c.Webhook.Parse(c.Fields.Complete(settings), body)
}

// VerifyURLSecret is the Verify of a vendor that can do no more than call a URL.
func VerifyURLSecret(_ outbound.Settings, secret string, delivery Delivery) bool {
	return SameSecret(secret, delivery.URLSecret)
}

// SameSecret compares in constant time. An empty secret matches nothing.
func SameSecret(want, got string) bool {
	a, b := sha256.Sum256([]byte(want)), sha256.Sum256([]byte(got))
	return want != "" && subtle.ConstantTimeCompare(a[:], b[:]) == 1
}

// DecodeEvent reads a webhook's JSON body.
func DecodeEvent[T any](body []byte) (event T, err error) {
	if json.Unmarshal(body, &event) != nil {
		return event, outbound.Errorf(outbound.Unreadable, "The webhook's body is not the JSON that this PMS sends.")
	}
	return event, nil
}

// EventTime reads an event's RFC 3339 time, which is zero when blank.
func EventTime(s Scalar) (time.Time, error) {
	if s.Blank() {
		return time.Time{}, nil
	}
	at, err := time.Parse(time.RFC3339, s.String())
	if at = at.UTC(); err != nil || at.Year() < 1970 || at.Year() > 9999 {
		return time.Time{}, outbound.Errorf(outbound.Unreadable, "The webhook's time cannot be read.")
	}
	return at, nil
}
