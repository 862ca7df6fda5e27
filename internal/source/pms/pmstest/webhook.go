package pmstest

import (
	"io"
	"testing"

	"hasp/internal/base/civil"
	"hasp/internal/base/fault"
	"hasp/internal/source/pms"
	"hasp/internal/source/pms/fake"
)

// HookSecret is the webhook secret of the rig's connection.
const HookSecret = "hook-secret-31f7"

// Delivery returns the fake's webhook about a unit, as it arrives at a URL holding secret.
func (r *Rig) Delivery(kind fake.EventKind, unit fake.Unit, secret string) pms.Delivery {
	r.t.Helper()
	event := fake.Event{Kind: kind, ID: "event-1", At: Now, Unit: unit}
	request, err := r.Server.Notify("https://hasp.example.test/hook", secret, event)
	r.Must(err)
	body, err := io.ReadAll(request.Body)
	r.Must(err)
	return pms.Delivery{Header: request.Header, URLSecret: secret, Body: body, Now: Now}
}

// Events parses a webhook's body.
func (r *Rig) Events(body string) []pms.Event {
	r.t.Helper()
	events, err := r.connector.Events(r.Settings, []byte(body))
	r.Must(err)
	NoSecrets(r.t, events)
	survivesJSON(r.t, events)
	return events
}

// follow does what a caller would with the fake's webhook, and returns what it says of the unit.
func (r *Rig) follow(kind fake.EventKind, unit fake.Unit) pms.Unit {
	r.t.Helper()
	delivery := r.Delivery(kind, unit, HookSecret)
	r.Must(r.connector.Authenticate(r.Settings, HookSecret, delivery))
	events := r.Events(string(delivery.Body))
	if len(events) != 1 {
		r.t.Fatalf("got %d events, want 1", len(events))
	}
	switch event := events[0]; event.Kind {
	case pms.UnitFacts:
		Same(r.t, "unit", event.UnitID, r.Server.UnitID(unit))
		return pms.Unit{Facts: event.Facts}
	case pms.RereadUnit:
		return r.Read(r.Open().Unit(r.t.Context(), event.UnitID)).Unit[unit.Name]
	default:
		Same(r.t, "kind", event.Kind, pms.RereadAll)
		return r.Roster().Unit[unit.Name]
	}
}

func webhooks(t *testing.T, r *Rig) {
	r.Must(r.Overlock("A1", true))
	Says(t, r.follow(fake.OverlockApplied, r.Unit("A1")), `"pms_lockout":true`)
	r.Must(r.Overlock("A1", false))
	Says(t, r.follow(fake.OverlockRemoved, r.Unit("A1")), `"pms_lockout":false`)
	r.Must(r.MoveIn("C1", r.Unit("A1").TenantID, civil.MustParse("2031-03-09")))
	let := r.Unit("C1")
	Says(t, r.follow(fake.MovedIn, let), `"occupied":true`, `"first_name":"Pat"`)
	r.Must(r.MoveOut("C1"))
	Says(t, r.follow(fake.MovedOut, let), `"occupied":false`)

	forged := r.Delivery(fake.OverlockRemoved, r.Unit("B1"), "a-guess")
	forged.Body = append(forged.Body, ' ')
	for name, err := range map[string]error{
		"a forged delivery": r.connector.Authenticate(r.Settings, HookSecret, forged),
		"a bare delivery":   r.connector.Authenticate(r.Settings, HookSecret, pms.Delivery{Now: Now}),
		"no secret at all":  r.connector.Authenticate(nil, "", pms.Delivery{Now: Now}),
	} {
		Same(t, name+" is refused", fault.Is(err, fault.Unauthenticated), true)
	}
}
