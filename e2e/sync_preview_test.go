package e2e

import (
	"net/http"
	"testing"

	"hasp/internal/apply"
	"hasp/internal/base/money"
	"hasp/internal/domain/access"
	"hasp/internal/domain/fact"
	"hasp/internal/domain/rent"
	"hasp/internal/source/pms/fake"
	"hasp/internal/source/pmssync/pmssynctest"
	"hasp/views/ui"
)

func TestTheFirstPreviewShowsAllThatWouldHappen(t *testing.T) {
	s := newSynced(t, 14)
	moveIn := fact.Update{MoveIn: fact.Set(s.PMS.Unit("A1").MoveIn)}
	unsure, other := s.Let(s.Place, "A1", "Ada", "+13125550143", moveIn), s.Let(s.Place, "A2", "Ben", "+13125550177", fact.Update{})
	lockout := fact.Set(access.Override{Kind: access.LockoutOverride})
	s.Apply(s.Place, apply.Batch{Changes: []apply.Change{
		{Unit: unsure.ID, Override: lockout, Note: "Disputed"},
		{Unit: other.ID, Override: lockout, Note: "Disputed", Billing: &apply.Billing{Terms: fact.Set(rent.Terms{Rent: money.MustParse("25"), Period: rent.Weekly})}},
	}})
	s.fallBehind("A3")
	s.Must(s.PMS.Overlock("A4", true))
	_, settings := pmssynctest.Serve(t, s.PMS, pmssynctest.Feed)
	delete(settings, "lockout_words")
	s.Finish(s.Sync.Connect(t.Context(), s.Admin, s.Place.ULID, pmssynctest.Feed, settings))

	page := s.admin.Get(s.path("review")).Says("1 unit will be left out", "whether they are rented: A4", "stop charging rent on 1 unit")
	page.Within("#denied").Says("A3", "Pat Example3", "$90.00").Lacks("A5")
	page.Within("#read").Says("A5", ui.Date(s.PMS.Unit("A5").PaidThrough, s.Place.Place()))
	page.Within("#who").Says("A1 Unsure", "Ada", "Pat Example1", "Ben", "manager's lockout", "the rent")
	s.admin.Browser().Visit(s.path("review")).Inspect("sync-first-preview")

	page.Submit("Connect", "same:"+unsure.ULID, "true").Expect(http.StatusConflict).Submit("Connect").Says("is connected")
	if kept := s.Unit("A1"); kept.TenancyID != unsure.TenancyID || kept.Override.Kind != access.LockoutOverride {
		t.Error("A1's tenancy ended, though the manager said that it is the same person")
	}
	s.expect("A2", access.Active)
	if s.Sweep(); s.Unit("A1").TenancyID != unsure.TenancyID {
		t.Error("the next sweep ended A1's tenancy")
	}
}

func TestAHeldSweepAsksWhoIsWho(t *testing.T) {
	s := newSynced(t, 7)
	s.Connect(pmssynctest.Cubby)
	first, second := s.Unit("A1"), s.Unit("A2")
	for _, unit := range s.PMS.Units() {
		renumbered := s.PMS.AddTenant(s.PMS.Tenant(unit.TenantID))
		s.Must(s.PMS.EditUnit(unit.Name, func(u *fake.Unit) { u.TenantID = renumbered }))
	}
	s.syncNow().Follow("Review it").Says("Is it the same tenant?", "shut out 7 tenants").
		Submit("Update the preview", "same:"+first.ULID, "true").Submit("Approve and shut out 6 tenants").Says("Approved")
	if s.Unit("A1").TenancyID != first.TenancyID || s.Unit("A2").TenancyID == second.TenancyID {
		t.Error("the tenancies did not follow the answers")
	}
}

func TestConnectingOffersThePMSsTimezone(t *testing.T) {
	s := newSynced(t, 1)
	s.Place = s.site.Location(s.company, "Hill Road", "timezone=UTC")
	preview := s.preview(pmssynctest.Cubby).Says("The timezones differ", "America/Chicago")
	s.admin.Browser().Visit(s.path("review")).Inspect("sync-timezone")
	preview.Submit("Update the preview", "timezone", "keep").Submit("Connect").Says("Cubby keeps this facility in America/Chicago")
}
