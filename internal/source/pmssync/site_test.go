package pmssync_test

import (
	"fmt"
	"testing"
	"time"

	"hasp/internal/app/apptest"
	"hasp/internal/base/civil"
	"hasp/internal/base/fault"
	"hasp/internal/base/money"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/source/pms/fake"
	"hasp/internal/source/pmssync"
	"hasp/internal/source/pmssync/pmssynctest"
	"hasp/internal/store"
)

const (
	sitelink = pmssynctest.SiteLink
	storedge = pmssynctest.StorEdge
	cubby    = pmssynctest.Cubby
)

type site struct {
	*pmssynctest.Site
	company domain.Company
}

func newSite(t testing.TB, units int, policy ...string) site {
	if t, ok := t.(*testing.T); ok {
		t.Parallel()
	}
	install := apptest.Open(t, pmssynctest.Configure)
	startJobs(install)
	company := install.Company("Sample Storage")
	return site{pmssynctest.NewSite(install, company, "Maple Road", units, policy...), company}
}

// startJobs leaves the schedule to the test.
func startJobs(install *apptest.Install) {
	install.Must(install.Jobs.Start(install.T.Context()))
	install.T.Cleanup(install.Jobs.Wait)
}

func connected(t testing.TB, vendor string, units int, policy ...string) site {
	s := newSite(t, units, policy...)
	s.Connect(vendor)
	return s
}

func (s site) today() civil.Date { return civil.Of(s.Clock.Now(), s.Place.Policy.Zone) }

// edit changes the PMS's units from A<first> to A<last>.
func (s site) edit(first, last int, edit func(*fake.Unit)) {
	for n := first; n <= last; n++ {
		s.Must(s.PMS.EditUnit(fmt.Sprint("A", n), edit))
	}
}

func (s site) fallBehind(u *fake.Unit) {
	u.Balance, u.PaidThrough = money.MustParse("90"), s.today().AddDays(-9)
}

func overlock(u *fake.Unit) { u.Overlocked = true }

func (s site) health() pmssync.Health {
	return pmssynctest.Read(s.Site, func(tx *store.Tx) (pmssync.Health, error) {
		location, err := tx.LocationByID(s.Place.ID)
		if err != nil {
			return pmssync.Health{}, err
		}
		return s.Sync.HealthOf(tx, location)
	})
}

func (s site) runs(filter store.RunFilter) []domain.SyncRun {
	return pmssynctest.Read(s.Site, func(tx *store.Tx) ([]domain.SyncRun, error) { return tx.SyncRuns(s.Place.ID, filter, 1000) })
}

func (s site) calls(run domain.SyncRun) []domain.Call {
	return pmssynctest.Read(s.Site, func(tx *store.Tx) ([]domain.Call, error) { return tx.Calls(run.CallLog(), domain.Page{}) })
}

func (s site) unitCount() int {
	return len(pmssynctest.Read(s.Site, func(tx *store.Tx) ([]domain.Unit, error) { return tx.UnitsAt(s.Place.ID) }))
}

func (s site) fetch(unit string) (domain.SyncRun, error) {
	return s.Sync.FetchUnit(s.T.Context(), s.Admin, s.Unit(unit).ULID)
}

// next moves the clock to the next due sweep or poll, and returns its run.
func (s site) next() domain.SyncRun {
	s.T.Helper()
	s.Clock.Set(s.health().Connection.DueAt)
	s.Must(s.Sync.Schedule(s.T.Context()))
	s.Settle()
	return s.health().LastRun
}

func (s site) wantOutcome(unit string, want access.Outcome) {
	s.T.Helper()
	equal(s.T, unit, s.Unit(unit).Decision.Outcome, want)
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func refused(t testing.TB, err error, kind fault.Kind) {
	t.Helper()
	if !fault.Is(err, kind) {
		t.Errorf("got %v, want a refusal of kind %d", err, kind)
	}
}

const day = 24 * time.Hour
