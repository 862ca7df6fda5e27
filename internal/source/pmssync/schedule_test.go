package pmssync_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"hasp/internal/app"
	"hasp/internal/app/apptest"
	"hasp/internal/domain"
	"hasp/internal/source/pms/fake"
	"hasp/internal/source/pms/fake/fakewire"
	"hasp/internal/source/pmssync"
	"hasp/internal/source/pmssync/pmssynctest"
	"hasp/internal/store"
)

func TestPollsFallBetweenSweeps(t *testing.T) {
	s := connected(t, sitelink, 1)
	sweep := s.next()
	for sweep.Mechanism != domain.MechanismSweep {
		sweep = s.next()
	}
	for _, want := range []string{"Poll gate succeeded 5m0s", "Poll units succeeded 10m0s", "Sweep  succeeded 15m0s"} {
		run := s.next()
		equal(t, "run", fmt.Sprintf("%s %s %s %s", run.Mechanism, run.Subject, run.Status, run.StartedAt.Sub(sweep.StartedAt).Round(time.Second)), want)
	}
}

// The figures in docs/connectors.md follow from this count.
func TestAQuietSiteLinkFacilityTakesSixCallsAnInterval(t *testing.T) {
	s := connected(t, sitelink, 3)
	calls := 0
	for range 3 {
		calls += len(s.calls(s.next()))
	}
	equal(t, "calls", calls, 6)
}

func TestLocationsAreSpreadOverTheIntervalThatIsSet(t *testing.T) {
	t.Parallel()
	install := apptest.Open(t, pmssynctest.Configure, func(c *app.Config) { c.Sync.Interval = time.Hour })
	startJobs(install)
	company := install.Company("Sample Storage")
	var quarters []int
	for n := range 4 {
		s := site{Site: pmssynctest.NewSite(install, company, fmt.Sprint("Site ", n), 1).Connect(cubby)}
		quarters = append(quarters, s.health().Connection.DueAt.Minute()/15)
	}
	if slices.Sort(quarters); !slices.Equal(quarters, []int{0, 1, 2, 3}) {
		t.Errorf("four locations fall in quarters %v of the hour", quarters)
	}
}

func TestNightlySweepsComeInTheHourBeforeLocalMidnight(t *testing.T) {
	s := newSite(t, 1, "timezone=America/Santiago")
	s.Clock.Set(time.Date(2026, 9, 4, 15, 0, 0, 0, time.UTC)) // midnight on the 6th is skipped
	s.Connect(storedge)
	for _, want := range []string{"Sep 4 23", "Sep 5 23", "Sep 6 23"} {
		equal(t, "sweep", s.next().StartedAt.In(s.Place.Policy.Zone).Format("Jan 2 15"), want)
	}
}

func TestADueSweepIsQueuedOnceHoweverManyServersLook(t *testing.T) {
	s := connected(t, sitelink, 1)
	s.Clock.Advance(3 * day) // the servers were down
	var servers errgroup.Group
	for range 4 {
		servers.Go(func() error { return s.Sync.Schedule(t.Context()) })
	}
	s.Must(servers.Wait())
	s.Settle()
	equal(t, "runs, with the first sweep", len(s.runs(store.RunFilter{})), 2)
	equal(t, "mechanism", s.health().LastRun.Mechanism, domain.MechanismSweep)
}

func TestAFailedNightlySweepIsTriedAgainWithBackoff(t *testing.T) {
	s := connected(t, storedge, 1)
	s.PMS.Inject(fakewire.Fault{Kind: fakewire.Outage})
	last := s.next()
	for _, want := range []time.Duration{2 * time.Minute, 4 * time.Minute, 8 * time.Minute} {
		run := s.next()
		equal(t, "pause", run.StartedAt.Sub(last.StartedAt), want)
		last = run
	}
}

func TestOverdueAndHeldSyncsAreListed(t *testing.T) {
	s := connected(t, cubby, 1)
	want := func(counts store.SyncCounts, listed int) {
		t.Helper()
		s.Must(s.DB.Read(t.Context(), func(tx *store.Tx) error {
			got, err := tx.CountSyncs(s.Admin.Scope)
			s.Must(err)
			equal(t, "counts", got, counts)
			troubled, err := tx.TroubledSyncs(s.Admin.Scope, domain.Page{Size: 5})
			equal(t, "troubled", len(troubled), listed)
			return err
		}))
	}
	s.Clock.Advance(34 * time.Minute)
	want(store.SyncCounts{Connected: 1}, 0)
	s.Clock.Advance(time.Minute)
	want(store.SyncCounts{Connected: 1, Troubled: 1, Overdue: 1}, 1)
	s.Sweep()
	want(store.SyncCounts{Connected: 1}, 0)
	s.PMS.RemoveUnits(func(fake.Unit) bool { return true })
	s.Sweep()
	want(store.SyncCounts{Connected: 1, Troubled: 1, Held: 1}, 1)
}

func TestPruningKeepsWhatIsHeld(t *testing.T) {
	s := connected(t, cubby, 1)
	s.PMS.RemoveUnits(func(fake.Unit) bool { return true })
	held := s.Sweep()
	prune := func(after time.Duration) (calls, runs int) {
		s.Clock.Set(held.StartedAt.Add(after))
		s.Must(s.Sync.Prune(t.Context()))
		return len(s.calls(held)), len(s.runs(store.RunFilter{}))
	}
	if calls, runs := prune(domain.KeepCalls); calls == 0 || runs != 2 {
		t.Errorf("too soon: %d calls and %d runs are left", calls, runs)
	}
	if calls, runs := prune(domain.KeepCalls + time.Second); calls != 0 || runs != 2 {
		t.Errorf("after the calls' time: %d calls and %d runs are left", calls, runs)
	}
	if _, runs := prune(pmssync.KeepRuns + time.Second); runs != 1 {
		t.Errorf("after the runs' time: %d are left", runs)
	}
	s.Approve()
}
