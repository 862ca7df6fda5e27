package pmssync_test

import (
	"testing"
	"time"

	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/source/pms/fake"
	"hasp/internal/source/pmssync/pmssynctest"
	"hasp/internal/store"
)

func TestNewsAppliesAfterTheClockGoesBack(t *testing.T) {
	for _, step := range []time.Duration{time.Hour, day} {
		t.Run(step.String(), func(t *testing.T) {
			s := newSite(t, 2)
			s.edit(1, 1, s.fallBehind)
			s.Connect(cubby)
			right := s.Clock.Now()
			s.Clock.Advance(step)
			s.Must(s.PMS.EditTenant(s.PMS.Unit("A1").TenantID, func(t *fake.Tenant) { t.First = "Patt" }))
			s.Sweep()
			s.Finish(s.fetch("A1"))
			s.Clock.Set(right)
			s.wantTroubles(domain.SyncOverdue)

			// It needs no pass of the timer.
			s.Must(s.PMS.Pay("A1", s.today().AddDays(30)))
			s.Must(s.PMS.EditTenant(s.PMS.Unit("A1").TenantID, func(t *fake.Tenant) { t.First = "Patricia" }))
			s.Finish(s.fetch("A1"))
			s.wantOutcome("A1", access.Active)
			tenant := s.Unit("A1").TenantID
			equal(t, "name", pmssynctest.Read(s.Site, func(tx *store.Tx) (domain.Tenant, error) { return tx.TenantByID(tenant) }).FirstName, "Patricia")
			equal(t, "whether the last good sync is to come", s.health().Location.SweptAt.After(s.Clock.Now()), false)

			s.edit(2, 2, overlock)
			s.Must(s.Sync.Schedule(t.Context()))
			s.Settle()
			s.wantOutcome("A2", access.PMSLockout)
			s.wantTroubles()
		})
	}
}

func TestAReadThatTheClockOvertookIsMadeAgain(t *testing.T) {
	s := connected(t, cubby, 1)
	s.Clock.Advance(day)
	reached, release := s.Stall("")
	run, err := s.Sync.SyncNow(t.Context(), s.Admin, s.Place.ULID)
	<-reached
	s.Clock.Advance(-day)
	release()
	equal(t, "status", s.Finish(run, err).Status, domain.RunFailed)
	equal(t, "the next", s.next().Status, domain.RunSucceeded)
	s.wantTroubles()
}
