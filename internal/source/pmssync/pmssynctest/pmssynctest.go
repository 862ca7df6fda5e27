// Package pmssynctest puts an invented facility behind fake PMS servers, for tests of whatever syncs from them.
package pmssynctest

import (
	"context"
	"fmt"
	"net/http/httptest"
	"testing"
	"time"

	"hasp/internal/app"
	"hasp/internal/app/apptest"
	"hasp/internal/base/civil"
	"hasp/internal/base/outbound"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/ops/jobs/jobstest"
	"hasp/internal/source/pms"
	"hasp/internal/source/pms/cubby"
	"hasp/internal/source/pms/cubby/cubbyfake"
	"hasp/internal/source/pms/fake"
	"hasp/internal/source/pms/fake/fakewire"
	"hasp/internal/source/pms/sitelink"
	"hasp/internal/source/pms/sitelink/sitelinkfake"
	"hasp/internal/source/pms/storedge"
	"hasp/internal/source/pms/storedge/storedgefake"
	"hasp/internal/source/pms/urlfeed"
	"hasp/internal/source/pms/urlfeed/urlfeedfake"
	"hasp/internal/source/pmssync"
	"hasp/internal/store"
)

// The keys of the connectors that Configure adds.
const (
	SiteLink = "sitelink"
	StorEdge = "storedge"
	Cubby    = "cubby"
	Feed     = "feed"
)

// Configure lets an install read fakes on loopback, without waiting between attempts.
func Configure(config *app.Config) {
	config.Sync.Connectors = []*pms.Connector{sitelink.Connector(), storedge.Connector(), cubby.Connector(), urlfeed.Connector()}
	config.Sync.Client = outbound.Options{AllowPrivate: true, Wait: func(context.Context, time.Duration) error { return nil }}
}

// NewFacility returns a facility whose units A1, A2, … each have a tenant of their own, paid up for 20 days.
func NewFacility(now func() time.Time, units int) *fakewire.Facility {
	f := fakewire.NewFacility(now)
	today := civil.Of(now(), time.UTC)
	for n := 1; n <= units; n++ {
		tenant := f.AddTenant(fake.Tenant{First: "Pat", Last: fmt.Sprint("Example", n), Phone: fmt.Sprintf("(202) 555-01%02d", n%100)})
		f.AddUnit(fake.Unit{Name: fmt.Sprint("A", n), TenantID: tenant, MoveIn: today.AddDays(-300), PaidThrough: today.AddDays(20)})
	}
	return f
}

// Serve presents a facility as one vendor's PMS until the test ends, and returns the settings that reach it.
func Serve(t testing.TB, facility *fakewire.Facility, vendor string) (fakewire.Server, outbound.Settings) {
	protocols := map[string]fake.Protocol{SiteLink: sitelinkfake.New(), StorEdge: storedgefake.New(), Cubby: cubbyfake.New(), Feed: urlfeedfake.New(urlfeedfake.JSON)}
	server := fakewire.Server{Protocol: protocols[vendor], Facility: facility}
	listening := httptest.NewServer(server)
	t.Cleanup(listening.Close)
	return server, server.Settings(listening.URL)
}

// Site is a location and the facility that its PMS describes.
type Site struct {
	*apptest.Install
	PMS      *fakewire.Facility
	Server   fakewire.Server
	Settings outbound.Settings
	Place    domain.Location
	Admin    permission.Actor
}

// NewSite adds a location to an install whose workers are running. It is not yet connected.
func NewSite(i *apptest.Install, company domain.Company, name string, units int, policy ...string) *Site {
	return &Site{Install: i, PMS: NewFacility(i.Clock.Now, units), Place: i.Location(company, name, policy...), Admin: i.Actor(company, permission.Admin)}
}

// Settle waits until no job is left to run, and then lets a second pass.
func (s *Site) Settle() {
	s.T.Helper()
	s.Must(jobstest.Idle(s.T.Context(), s.DB))
	s.Clock.Advance(time.Second)
}

// Begin enters a vendor's credentials and waits for the first sweep's preview.
func (s *Site) Begin(vendor string) {
	s.T.Helper()
	s.Server, s.Settings = Serve(s.T, s.PMS, vendor)
	_, err := s.Sync.Connect(s.T.Context(), s.Admin, s.Place.ULID, vendor, s.Settings)
	s.Must(err)
	s.Settle()
}

// Approve approves whatever is held.
func (s *Site) Approve() {
	s.T.Helper()
	review, err := s.Sync.Review(s.T.Context(), s.Admin, s.Place.ULID, pmssync.Choices{})
	s.Must(err)
	_, err = s.Sync.Approve(s.T.Context(), s.Admin, s.Place.ULID, pmssync.Choices{}, review.Digest())
	s.Must(err)
}

// Connect connects the location to a vendor's fake.
func (s *Site) Connect(vendor string) *Site {
	s.T.Helper()
	s.Begin(vendor)
	s.Approve()
	return s
}

// Sweep syncs now, and returns the finished run.
func (s *Site) Sweep() domain.SyncRun {
	s.T.Helper()
	return s.Finish(s.Sync.SyncNow(s.T.Context(), s.Admin, s.Place.ULID))
}

// Finish waits for a run that was just asked for.
func (s *Site) Finish(run domain.SyncRun, err error) domain.SyncRun {
	s.T.Helper()
	s.Must(err)
	s.Settle()
	return Read(s, func(tx *store.Tx) (domain.SyncRun, error) { return tx.SyncRunByID(run.ID) })
}

// Unit returns Hasp's only unit of that name.
func (s *Site) Unit(name string) domain.Unit {
	s.T.Helper()
	units := Read(s, func(tx *store.Tx) ([]domain.Unit, error) { return tx.UnitsNamed(s.Place.ID, name) })
	if len(units) != 1 {
		s.T.Fatalf("%d units are named %s", len(units), name)
	}
	return units[0]
}

// Opening returns how many units their tenants can open.
func (s *Site) Opening() (n int) {
	s.T.Helper()
	for _, unit := range Read(s, func(tx *store.Tx) ([]domain.Unit, error) { return tx.UnitsAt(s.Place.ID) }) {
		if unit.OpensForTenant() {
			n++
		}
	}
	return n
}

// Read returns what a query gives.
func Read[T any](s *Site, query func(*store.Tx) (T, error)) T {
	s.T.Helper()
	value, err := store.Reading(s.T.Context(), s.DB, query)
	s.Must(err)
	return value
}
