// Package pmstest holds the contract that every connector must meet, and a rig for testing one against its fake.
package pmstest

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"hasp/internal/base/civil"
	"hasp/internal/base/money"
	"hasp/internal/base/outbound"
	"hasp/internal/source/pms"
	"hasp/internal/source/pms/fake"
	"hasp/internal/source/pms/fake/fakewire"
)

// Now is the rig's time. It is still 9 March at the facility, in Los Angeles.
var Now = time.Date(2031, time.March, 10, 2, 0, 0, 0, time.UTC)

// Subject is a connector and its fake.
type Subject struct {
	Connector *pms.Connector
	Protocol  fake.Protocol
	// EmptyFails is set when the vendor's empty roster cannot be told from a failed read.
	EmptyFails bool
}

// Rig connects a subject to its fake over loopback HTTP. The facility has these units:
// A1 current and A2 late (both Pat's), B1 overlocked, B2 exempt, B3 at auction, C1 vacant and C2 unrentable.
type Rig struct {
	*fakewire.Facility
	Server   fakewire.Server
	Settings outbound.Settings
	Calls    []outbound.Call
	Waits    []time.Duration

	t         testing.TB
	connector *pms.Connector
	client    *outbound.Client
	mu        sync.Mutex
	edits     []func(request string, reply *fake.Reply)
}

// New starts a rig. When the test ends it checks that no call was recorded with a secret.
func New(t testing.TB, subject Subject) *Rig {
	r := &Rig{Facility: sampleFacility(), t: t, connector: subject.Connector}
	r.Server = fakewire.Server{Protocol: subject.Protocol, Facility: r.Facility}
	server := httptest.NewServer(http.HandlerFunc(r.serve))
	r.Settings = r.Server.Settings(server.URL)
	r.client = outbound.NewClient(pms.Peer, outbound.Options{AllowPrivate: true, Now: r.Now, Wait: func(_ context.Context, d time.Duration) error {
		r.Waits = append(r.Waits, d)
		return nil
	}})
	t.Cleanup(func() {
		r.client.Close()
		server.Close()
		NoSecrets(t, r.Calls)
	})
	return r
}

func sampleFacility() *fakewire.Facility {
	f := fakewire.NewFacility(func() time.Time { return Now })
	tenants := 0
	tenant := func(first, last string, exempt bool) int {
		tenants++
		return f.AddTenant(fake.Tenant{
			First: first, Last: last, Exempt: exempt,
			Phone: fmt.Sprintf("(202) 555-01%02d", tenants), Email: first + "@Example.test",
		})
	}
	day, pat := civil.MustParse, tenant("Pat", "Example", false)
	for _, u := range []fake.Unit{
		{Name: "A1", TenantID: pat, MoveIn: day("2030-06-02"), PaidThrough: day("2031-03-31")},
		{Name: "A2", TenantID: pat, MoveIn: day("2030-07-01"), PaidThrough: day("2031-02-28"), Balance: money.MustParse("142.50")},
		{Name: "B1", TenantID: tenant("Ada", "O'Muñoz", false), MoveIn: day("2029-11-12"), PaidThrough: day("2030-12-31"), Balance: money.MustParse("1310.07"), Overlocked: true},
		{Name: "B2", TenantID: tenant("Kim", "Sample", true), MoveIn: day("2028-02-29"), PaidThrough: day("2031-04-30"), Balance: money.MustParse("-25")},
		{Name: "B3", TenantID: tenant("Lee", "Model", false), MoveIn: day("2027-01-15"), PaidThrough: day("2030-09-30"), Balance: money.MustParse("780"), Auction: true},
		{Name: "C1"},
		{Name: "C2", Unrentable: true},
	} {
		f.AddUnit(u)
	}
	return f
}

func (r *Rig) serve(w http.ResponseWriter, request *http.Request) {
	body, _ := io.ReadAll(request.Body) // a short body fails in the fake
	request.Body = io.NopCloser(bytes.NewReader(body))
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.edits == nil {
		r.Server.ServeHTTP(w, request)
		return
	}
	recorder := httptest.NewRecorder()
	r.Server.ServeHTTP(recorder, request)
	reply := fake.Reply{Status: recorder.Code, Header: recorder.Header(), Body: recorder.Body.Bytes()}
	for _, edit := range r.edits {
		edit(request.URL.RequestURI()+" "+string(body), &reply)
	}
	maps.Copy(w.Header(), reply.Header)
	w.Header().Del("Content-Length")
	w.WriteHeader(reply.Status)
	_, _ = w.Write(reply.Body) // the client reports a short reply
}

// Edit changes the fake's replies to requests whose URL or body holds call. The test
// fails unless edit at some point reports that it changed one.
func (r *Rig) Edit(call string, edit func(*fake.Reply) bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	used := false
	r.edits = append(r.edits, func(request string, reply *fake.Reply) {
		used = strings.Contains(request, call) && edit(reply) || used
	})
	r.t.Cleanup(func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		if !used {
			r.t.Errorf("an edit of the replies to %q never applied", call)
		}
	})
}

// Replace rewrites text in the replies to a call.
func (r *Rig) Replace(call, old, replacement string) {
	r.Edit(call, func(reply *fake.Reply) bool {
		found := bytes.Contains(reply.Body, []byte(old))
		reply.Body = bytes.ReplaceAll(reply.Body, []byte(old), []byte(replacement))
		return found
	})
}

// Answer replaces the replies to a call.
func (r *Rig) Answer(call string, status int, body string) {
	r.Edit(call, func(reply *fake.Reply) bool {
		reply.Status, reply.Body = status, []byte(body)
		return true
	})
}

// Open returns a new session with the rig's settings.
func (r *Rig) Open() *pms.Session {
	r.t.Helper()
	zone, err := civil.LoadZone("America/Los_Angeles")
	r.Must(err)
	session, err := r.connector.Open(r.client, pms.Connection{
		Settings: r.Settings, Zone: zone, Country: "US",
		Record: func(call outbound.Call) { r.Calls = append(r.Calls, call) },
	})
	r.Must(err)
	return session
}

// Must ends the test on an error.
func (r *Rig) Must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

// Result is a snapshot with its units by name.
type Result struct {
	pms.Snapshot
	Unit map[string]pms.Unit
}

// Warned reports whether a warning holds the words.
func (r Result) Warned(words string) bool {
	return strings.Contains(strings.Join(r.Warnings, "\n"), words)
}

// Read checks what holds of every snapshot.
func (r *Rig) Read(snapshot pms.Snapshot, err error) Result {
	r.t.Helper()
	r.Must(err)
	NoSecrets(r.t, snapshot)
	survivesJSON(r.t, snapshot)
	result := Result{snapshot, map[string]pms.Unit{}}
	for _, unit := range snapshot.Units {
		result.Unit[unit.Name] = unit
		if extra := unit.Facts.Mentions() &^ r.connector.Reads(r.Settings).Sweep; extra != 0 {
			r.t.Errorf("unit %s mentions %v, which the connector says it cannot read", unit.Name, extra.List())
		}
	}
	return result
}

// Roster sweeps the facility.
func (r *Rig) Roster() Result {
	r.t.Helper()
	return r.Read(r.Open().Roster(r.t.Context(), nil))
}

// Known returns what a caller would have stored of these units.
func (r *Rig) Known(names ...string) []pms.Known {
	return fake.Each(names, func(name string) pms.Known {
		u := r.Unit(name)
		return pms.Known{UnitID: r.Server.UnitID(u), TenantID: r.Server.TenantID(u), LockedOut: u.Overlocked}
	})
}

// Refresh reads the tenant of the known units.
func (r *Rig) Refresh(known []pms.Known) Result {
	r.t.Helper()
	return r.Read(r.Open().Tenant(r.t.Context(), known[0].TenantID, known))
}

// RosterError sweeps the facility, which must fail and give nothing.
func (r *Rig) RosterError() error {
	r.t.Helper()
	snapshot, err := r.Open().Roster(r.t.Context(), nil)
	if err == nil || snapshot.Units != nil {
		r.t.Fatalf("the sweep gave %d units and error %v, want only an error", len(snapshot.Units), err)
	}
	NoSecrets(r.t, err.Error())
	return err
}

// RosterFails checks that a sweep fails in this way, with a message holding the words.
func (r *Rig) RosterFails(kind outbound.ErrorKind, words string) {
	r.t.Helper()
	if err := r.RosterError(); !outbound.Is(err, kind) || !strings.Contains(err.Error(), words) {
		r.t.Errorf("the sweep failed with %#v, want kind %d and %q", err, kind, words)
	}
}

// Called counts the recorded calls whose endpoint holds the words.
func (r *Rig) Called(endpoint string) (n int) {
	for _, call := range r.Calls {
		if strings.Contains(call.Endpoint, endpoint) {
			n++
		}
	}
	return n
}

func encode(t testing.TB, value any) string {
	t.Helper()
	encoded, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(encoded)
}

// Same checks that two values have the same JSON, in which a fact not mentioned is left out.
func Same[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(encode(t, want), encode(t, got)); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// Says checks that a value's JSON holds each fragment, or lacks it when it starts with "!".
func Says(t testing.TB, value any, fragments ...string) {
	t.Helper()
	encoded := encode(t, value)
	for _, fragment := range fragments {
		if text, absent := strings.CutPrefix(fragment, "!"); strings.Contains(encoded, text) == absent {
			t.Errorf("want %s in %s", fragment, encoded)
		}
	}
}

// NoSecrets checks that a value holds none of the fakes' secrets.
func NoSecrets(t testing.TB, value any) {
	t.Helper()
	Says(t, value, fake.Each(fakewire.Secrets(), func(secret string) string { return "!" + secret })...)
}

func survivesJSON[T any](t testing.TB, value T) {
	t.Helper()
	var decoded T
	if err := json.Unmarshal([]byte(encode(t, value)), &decoded); err != nil {
		t.Fatal(err)
	}
	Same(t, "after JSON", decoded, value)
}
