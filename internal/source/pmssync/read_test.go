package pmssync_test

import (
	"context"
	"net/http"
	"testing"
	"time"

	"hasp/internal/app/apptest"
	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/identity/permission"
	"hasp/internal/source/pms/fake"
	"hasp/internal/source/pms/fake/fakewire"
	"hasp/internal/source/pmssync/pmssynctest"
	"hasp/internal/store"
)

func TestASweepArchivesAndRestores(t *testing.T) {
	s := connected(t, cubby, 3)
	before := s.Unit("A3")
	var removed fake.Unit
	s.PMS.RemoveUnits(func(u fake.Unit) bool { removed = u; return u.Name == "A3" })
	s.edit(1, 1, s.fallBehind)
	s.Must(s.PMS.DropTenant(s.PMS.Unit("A2").TenantID))

	run := s.Sweep()
	equal(t, "counts", run.RunCounts, domain.RunCounts{Total: 2, Changed: 2, Archived: 1})
	equal(t, "last good sync", s.health().Location.SweptAt, run.StartedAt)
	s.wantOutcome("A1", access.Delinquent)
	s.wantOutcome("A2", access.Unmatched)
	if len(s.calls(run)) == 0 {
		t.Error("the run's calls were not recorded")
	}

	s.PMS.AddUnit(removed)
	s.Sweep()
	equal(t, "ULID", s.Unit("A3").ULID, before.ULID)
	s.wantOutcome("A3", access.Active)
}

func TestATenantWhomSiteLinkDoesNotKnowStaysUnmatched(t *testing.T) {
	s := newSite(t, 1)
	tenant := s.PMS.Unit("A1").TenantID
	s.Must(s.PMS.DropTenant(tenant)) // which empties the bulk list
	s.Connect(sitelink)
	s.Sweep()
	s.wantOutcome("A1", access.Unmatched)

	s.Must(s.PMS.EditTenant(tenant, func(t *fake.Tenant) { t.Unlisted = false }))
	s.Sweep()
	s.wantOutcome("A1", access.Active)
}

func TestAFailedPageChangesNothing(t *testing.T) {
	s := connected(t, sitelink, 2)
	swept := s.health().Location.SweptAt
	s.edit(1, 1, overlock)
	s.PMS.Inject(fakewire.Fault{Kind: fakewire.CutOff, After: 2})

	run := s.Sweep()
	equal(t, "status", run.Status, domain.RunFailed)
	equal(t, "calls: two good ones and four attempts", len(s.calls(run)), 6)
	equal(t, "the connection's error", s.health().Connection.Error, run.Error)
	equal(t, "last good sync", s.health().Location.SweptAt, swept)
	s.wantOutcome("A1", access.Active)

	s.PMS.Heal()
	equal(t, "what is tried next", s.next().Mechanism, domain.MechanismSweep)
	equal(t, "the connection's error", s.health().Connection.Error, "")
	s.wantOutcome("A1", access.PMSLockout)
}

func TestBadCredentialsStopSyncing(t *testing.T) {
	s := connected(t, cubby, 1)
	s.PMS.Inject(fakewire.Fault{Kind: fakewire.Reject})
	equal(t, "calls", len(s.calls(s.Sweep())), 1)
	equal(t, "state", s.health().Connection.State, domain.ConnectionRejected)
	equal(t, "next due", s.health().Connection.DueAt, time.Time{})
	_, err := s.fetch("A1")
	refused(t, err, fault.Conflict)

	s.PMS.Heal()
	run := s.Finish(s.Sync.Connect(t.Context(), s.Admin, s.Place.ULID, cubby, s.Settings))
	equal(t, "after new credentials", run.Status, domain.RunSucceeded)
}

func TestARefreshTouchesOnlyItsTenant(t *testing.T) {
	for _, vendor := range []string{sitelink, storedge, cubby} {
		t.Run(vendor, func(t *testing.T) {
			s := connected(t, vendor, 3)
			tenant := s.PMS.Unit("A1").TenantID
			s.PMS.AddUnit(fake.Unit{Name: "B1"})
			s.Must(s.PMS.MoveOut("A1"))
			s.Must(s.PMS.MoveIn("B1", tenant, s.today()))
			s.edit(2, 2, s.fallBehind)
			swept := s.health().Location.SweptAt

			equal(t, "status", s.Finish(s.fetch("A1")).Status, domain.RunSucceeded)
			s.wantOutcome("A1", access.Vacant)
			s.wantOutcome("B1", access.Active)
			s.wantOutcome("A2", access.Active)
			equal(t, "last good sync", s.health().Location.SweptAt, swept)

			s.Must(s.PMS.MoveIn("A1", tenant, s.today()))
			s.Finish(s.fetch("A1")) // a vacant unit is read by its own id
			s.wantOutcome("A1", access.Active)
		})
	}
}

func TestRefreshesCoalesceButNeverIntoOneThatHasBegun(t *testing.T) {
	s := connected(t, cubby, 1)
	reached, release := s.Stall("")
	first, err := s.fetch("A1")
	s.Must(err)
	<-reached
	s.edit(1, 1, s.fallBehind)
	second, err := s.fetch("A1")
	s.Must(err)
	third, err := s.fetch("A1")
	s.Must(err)
	if first.ID == second.ID || second.ID != third.ID {
		t.Errorf("got runs %d, %d and %d, want the last two alike", first.ID, second.ID, third.ID)
	}
	release()
	s.Settle()
	equal(t, "refreshes", len(s.runs(store.RunFilter{Mechanism: domain.MechanismRefresh, Status: domain.RunSucceeded})), 2)
	s.wantOutcome("A1", access.Delinquent)
}

func TestWhoMayAsk(t *testing.T) {
	s := connected(t, cubby, 1)
	ctx, unit := t.Context(), s.Unit("A1").ULID
	_, err := s.Sync.FetchUnit(ctx, s.Actor(s.company, permission.Staff), unit)
	refused(t, err, fault.Forbidden)
	_, err = s.Sync.FetchUnit(ctx, s.Actor(s.Company("Rival"), permission.Admin), unit)
	refused(t, err, fault.NotFound)
	support := s.Actor(s.company, permission.Support)
	_, err = s.Sync.SyncNow(ctx, support, s.Place.ULID)
	refused(t, err, fault.Forbidden)
	_, err = s.Sync.Disconnect(ctx, s.Actor(s.company, permission.Manager), s.Place.ULID, domain.Pull)
	refused(t, err, fault.Forbidden)
	equal(t, "support's refresh", s.Finish(s.Sync.FetchUnit(ctx, support, unit)).Status, domain.RunSucceeded)
}

func TestAHungPMSDelaysNobodyElse(t *testing.T) {
	s := connected(t, cubby, 1)
	hung := pmssynctest.NewFacility(s.Clock.Now, 1)
	_, settings := pmssynctest.Serve(t, hung, sitelink)
	var places []domain.Location
	for _, name := range []string{"North", "South", "East", "West"} {
		places = append(places, s.Location(s.company, name))
		s.Finish(s.Sync.Connect(t.Context(), s.Admin, places[len(places)-1].ULID, sitelink, settings))
	}
	hung.OnReply(func(*http.Request) { <-t.Context().Done() })
	for _, place := range places {
		_, err := s.Sync.SyncNow(t.Context(), s.Admin, place.ULID)
		s.Must(err)
	}

	reached, release := s.Stall("")
	_, err := s.Sync.SyncNow(t.Context(), s.Admin, s.Place.ULID)
	s.Must(err)
	<-reached
	refreshing, _ := s.Stall("")
	_, err = s.fetch("A1")
	s.Must(err)
	<-refreshing // while this location's own sweep is stuck as well
	release()
}

func TestARunCutShortStartsAgain(t *testing.T) {
	t.Parallel()
	install := apptest.Open(t, pmssynctest.Configure)
	s := site{Site: pmssynctest.NewSite(install, install.Company("Sample Storage"), "Maple Road", 1)}
	_, settings := pmssynctest.Serve(t, s.PMS, cubby)
	run, err := s.Sync.Connect(t.Context(), s.Admin, s.Place.ULID, cubby, settings)
	s.Must(err)

	ctx, cutShort := context.WithCancel(t.Context())
	s.PMS.OnReply(func(*http.Request) { cutShort() })
	if err := s.Sync.ReadNext(ctx, s.Place.ID, domain.MechanismSweep, ""); err == nil {
		t.Fatal("an interrupted read must fail its job")
	}
	equal(t, "status", s.health().LastRun.Status, domain.RunRunning)

	s.Reopen()
	startJobs(install)
	equal(t, "status after a restart", s.Finish(run, nil).Status, domain.RunHeld)
}
