package pmssync_test

import (
	"fmt"
	"testing"
	"time"

	"hasp/internal/base/civil"
	"hasp/internal/base/fault"
	"hasp/internal/base/money"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/source/pms"
	"hasp/internal/source/pms/fake"
	"hasp/internal/source/pms/fake/fakewire"
	"hasp/internal/source/pmssync/pmssynctest"
)

const feed = pmssynctest.Feed

func (s site) wantTroubles(want ...domain.SyncTrouble) {
	s.T.Helper()
	equal(s.T, "troubles", fmt.Sprint(s.health().Troubles), fmt.Sprint(want))
	estate, err := s.Sync.Estate(s.T.Context(), s.Admin, true, domain.Page{})
	s.Must(err)
	equal(s.T, "locations counted as troubled", estate.Counts.Troubled, min(len(want), 1))
	equal(s.T, "locations listed as troubled", len(estate.Locations), min(len(want), 1))
}

// keep leaves the PMS only its first n units.
func (s site) keep(n int) {
	gone := s.PMS.Units()[n:]
	s.PMS.RemoveUnits(func(u fake.Unit) bool { return u.ID >= gone[0].ID })
}

func TestARosterCannotDrainInSteps(t *testing.T) {
	s := connected(t, feed, 200)
	s.keep(160)
	equal(t, "archived by exactly a fifth", s.Sweep().Archived, 40)
	s.wantTroubles(domain.SyncUnitsVanished)
	for _, left := range []int{128, 103} {
		s.keep(left)
		equal(t, "status", s.Sweep().Status, domain.RunHeld)
	}
	equal(t, "units that open", s.Opening(), 160)
	s.wantTroubles(domain.SyncHeld, domain.SyncUnitsVanished)
}

func TestHalfOfASmallSiteCannotVanish(t *testing.T) {
	s := connected(t, feed, 10)
	s.keep(5)
	equal(t, "status", s.Sweep().Status, domain.RunHeld)
	equal(t, "units that open", s.Opening(), 10)
	s.Approve()
	s.wantTroubles()
}

func TestOneRentedUnitThatVanishesIsTrouble(t *testing.T) {
	s := newSite(t, 3)
	s.PMS.AddUnit(fake.Unit{Name: "Vacant"})
	s.Connect(feed)
	third := s.PMS.Unit("A3")
	s.keep(3)
	s.Sweep()
	s.wantTroubles()

	s.keep(2)
	s.Sweep()
	s.Clock.Advance(2 * day)
	s.Sweep()
	s.wantTroubles(domain.SyncUnitsVanished)
	s.PMS.AddUnit(third)
	s.Sweep()
	s.wantTroubles()

	s.keep(2)
	s.Sweep()
	refused(t, s.Sync.AcceptVanished(t.Context(), s.Admin, s.Place.ULID, 2), fault.Conflict)
	s.Must(s.Sync.AcceptVanished(t.Context(), s.Admin, s.Place.ULID, 1))
	s.wantTroubles()
}

func TestWhenSetbacksAddUp(t *testing.T) {
	for name, c := range map[string]struct {
		between func(site)
		want    domain.RunStatus
	}{
		"within a day": {func(s site) { s.Clock.Advance(23 * time.Hour) }, domain.RunHeld},
		"a day apart":  {func(s site) { s.Clock.Advance(day) }, domain.RunSucceeded},
		"put right meanwhile": {func(s site) {
			s.edit(1, 4, func(u *fake.Unit) { u.Overlocked = false })
			s.Sweep()
		}, domain.RunSucceeded},
	} {
		t.Run(name, func(t *testing.T) {
			s := connected(t, cubby, 12)
			s.edit(1, 4, overlock)
			equal(t, "the first four", s.Sweep().Status, domain.RunSucceeded)
			c.between(s)
			s.edit(5, 8, overlock)
			equal(t, "the next four", s.Sweep().Status, c.want)
		})
	}
}

func TestBlankedDatesLetNoDebtorIn(t *testing.T) {
	s := newSite(t, 30)
	s.edit(1, 3, s.fallBehind)
	s.Connect(feed)
	s.edit(1, 30, func(u *fake.Unit) { u.PaidThrough = civil.Date{} })
	s.edit(3, 3, func(u *fake.Unit) { u.Balance = money.Amount{} })
	equal(t, "status", s.Sweep().Status, domain.RunHeld)
	s.Finish(s.fetch("A1"))
	s.wantOutcome("A1", access.Delinquent)
	s.wantOutcome("A3", access.Active)
	s.Approve()
	s.wantOutcome("A1", access.Active)
}

func TestADismissedSyncStaysInTroubleUntilThePMSIsRight(t *testing.T) {
	s := connected(t, cubby, 6)
	s.edit(1, 6, overlock)
	run := s.Sweep()
	s.Must(s.Sync.Dismiss(t.Context(), s.Admin, s.Place.ULID, run.ULID))
	s.wantTroubles(domain.SyncDismissed)
	s.Finish(s.fetch("A1"))
	s.wantOutcome("A1", access.Active)

	s.edit(1, 6, func(u *fake.Unit) { u.Overlocked = false })
	s.Sweep()
	s.wantTroubles()
	equal(t, "the dismissed run", s.Finish(run, nil).Status, domain.RunDismissed)
}

func TestEachQuietTroubleIsCounted(t *testing.T) {
	s := connected(t, storedge, 1)
	ctx := t.Context()
	s.Must(s.Sync.Pause(ctx, s.Admin, s.Place.ULID))
	s.wantTroubles(domain.SyncPaused)

	reached, release := s.Stall("")
	s.Must(s.Sync.Resume(ctx, s.Admin, s.Place.ULID))
	<-reached
	s.wantTroubles()
	s.Clock.Advance(3 * time.Minute)
	s.wantTroubles(domain.SyncStalled)
	release()
	s.Settle()
	s.wantTroubles()

	s.PMS.Inject(fakewire.Fault{Kind: fakewire.Outage})
	s.Sweep()
	s.wantTroubles(domain.SyncFailing)
	s.PMS.Heal()
	s.Sweep()

	setup, err := s.Sync.SetupOf(ctx, s.Admin, s.Place.ULID)
	s.Must(err)
	refused(t, s.Sync.Receive(ctx, s.health().Connection.ULID, pms.Delivery{URLSecret: setup.WebhookSecret, Body: []byte("<html>")}), fault.Invalid)
	s.wantTroubles(domain.SyncWebhookFailed)
	failed, _, err := s.Sync.FailedWebhooks(ctx, s.Admin, s.Place.ULID, domain.Page{})
	s.Must(err)
	s.Must(s.Sync.DiscardWebhook(ctx, s.Admin, s.Place.ULID, failed[0].ULID))
	s.wantTroubles()
}

func TestAUnitWithAnUnknownStatusIsNotMadeVacant(t *testing.T) {
	s := newSite(t, 2)
	s.edit(2, 2, overlock)
	_, settings := pmssynctest.Serve(t, s.PMS, feed)
	delete(settings, "lockout_words")
	s.Finish(s.Sync.Connect(t.Context(), s.Admin, s.Place.ULID, feed, settings))
	s.Approve()
	equal(t, "units", s.unitCount(), 1)
	s.wantTroubles(domain.SyncIncomplete)

	s.edit(1, 1, overlock)
	equal(t, "archived", s.Sweep().Archived, 0)
	settings["lockout_words"] = "Overlocked"
	s.Finish(s.Sync.Connect(t.Context(), s.Admin, s.Place.ULID, feed, settings))
	s.wantOutcome("A2", access.PMSLockout)
	s.wantTroubles()
}
