package pmstest

import (
	"errors"
	"testing"

	"hasp/internal/base/outbound"
	"hasp/internal/source/pms"
	"hasp/internal/source/pms/fake"
)

// FuzzReplies swaps one reply of a sweep for the fuzzer's, starting from the fake's own.
// The sweep must fail with a outbound.Error or give a snapshot that can be stored.
func FuzzReplies(f *testing.F, subject Subject) {
	r := New(f, subject)
	var call uint8
	swap := func(reply *fake.Reply) {
		f.Add(call, reply.Body)
		f.Add(call, reply.Body[:len(reply.Body)/2])
	}
	r.edits = append(r.edits, func(_ string, reply *fake.Reply) {
		swap(reply)
		call++
	})
	r.Roster()
	f.Fuzz(func(t *testing.T, which uint8, body []byte) {
		r.mu.Lock()
		r.t, r.Waits, call = t, nil, 0
		swap = func(reply *fake.Reply) {
			if call == which {
				reply.Body = body
			}
		}
		r.mu.Unlock()
		snapshot, err := r.Open().Roster(t.Context(), nil)
		r.Calls = nil // the fuzzer can move a secret into a field that is read
		if _, ok := errors.AsType[*outbound.Error](err); err != nil && !ok {
			t.Fatalf("the sweep failed with %#v, want a outbound.Error", err)
		}
		survivesJSON(t, snapshot)
		for _, unit := range snapshot.Units {
			if unit.ID == "" || unit.Name == "" || unit.Tenant != nil && !unit.Facts.Occupied.Or(false) {
				t.Errorf("the sweep gave %+v", unit)
			}
		}
	})
}

// FuzzWebhooks feeds the connector bodies and signatures, starting from the fake's own.
func FuzzWebhooks(f *testing.F, subject Subject) {
	r := New(f, subject)
	for _, kind := range []fake.EventKind{fake.OverlockApplied, fake.OverlockRemoved, fake.MovedIn, fake.MovedOut} {
		f.Add(r.Delivery(kind, r.Unit("B1"), HookSecret).Body, "t=1,v1=00")
	}
	headers := r.Delivery(fake.MovedIn, r.Unit("B1"), HookSecret).Header
	f.Fuzz(func(t *testing.T, body []byte, header string) {
		forged := pms.Delivery{Header: headers.Clone(), Body: body, Now: Now}
		for name := range forged.Header {
			forged.Header.Set(name, header)
		}
		if subject.Connector.Authenticate(r.Settings, HookSecret, forged) == nil {
			t.Errorf("%q passed for a signature", header)
		}
		events, err := subject.Connector.Events(r.Settings, body)
		if err != nil && !outbound.Is(err, outbound.Unreadable) {
			t.Fatalf("got %#v, want an unreadable body", err)
		}
		survivesJSON(t, events)
		for _, e := range events {
			if (e.Kind == pms.UnitFacts || e.Kind == pms.RereadUnit) && e.UnitID == "" || e.Kind == pms.RereadTenant && e.TenantID == "" {
				t.Errorf("%+v does not say what it is about", e)
			}
		}
	})
}
