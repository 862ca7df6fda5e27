package e2e

import (
	"net/http"
	"testing"
	"time"

	"hasp/internal/apply"
	"hasp/internal/base/civil"
	"hasp/internal/base/money"
	"hasp/internal/domain/access"
	"hasp/internal/domain/fact"
	"hasp/internal/domain/rent"
	"hasp/internal/identity/permission"
)

func init() {
	guard(routes{"/locations/{location}/clock": everyRole, "/locations/{location}/clock/...": managers}, nil)
}

// jumpedSite has a weekly tenant who is paid up, and a debtor who is let in for two days. Its clock has been a year ahead.
func jumpedSite(t *testing.T) *synced {
	s := newSynced(t, 0)
	weekly := s.Let(s.Place, "A1", "Ada", "+12025550143", fact.Update{PaidThrough: fact.Set(s.today().AddDays(3))})
	owing := func(days int) fact.Update {
		return fact.Update{Balance: fact.Set(money.MustParse("90")), PaidThrough: fact.Set(s.today().AddDays(days))}
	}
	debtor := s.Let(s.Place, "A2", "Ben", "+12025550177", owing(-9))
	s.Let(s.Place, "A3", "Cy", "+12025550188", owing(10))
	s.Apply(s.Place, apply.Batch{Changes: []apply.Change{
		{Unit: weekly.ID, Billing: &apply.Billing{Terms: fact.Set(rent.Terms{Rent: money.MustParse("25"), Period: rent.Weekly})}},
		{Unit: debtor.ID, Override: fact.Set(access.Override{Kind: access.ExemptOverride, Until: s.Clock.Now().Add(48 * time.Hour)}), Note: "Paying on Friday"},
	}})
	s.enter(apply.Entry{Kind: rent.Payment, Amount: money.MustParse("-25")})

	right := s.Clock.Now()
	s.Clock.Set(right.AddDate(0, 0, 364))
	s.Must(s.CatchUp(t.Context()))
	s.expectOpening(0)
	s.Clock.Set(right.Add(time.Minute))
	s.Must(s.CatchUp(t.Context()))
	return s
}

func (s *synced) enter(entry apply.Entry) {
	s.Apply(s.Place, apply.Batch{Changes: []apply.Change{{Unit: s.Unit("A1").ID, Billing: &apply.Billing{Entry: entry}}}})
}

func (s *synced) expectAccount(balance string, paidThrough civil.Date) {
	s.T.Helper()
	if u := s.Unit("A1"); u.Balance.String() != balance || u.PaidThrough != paidThrough {
		s.T.Fatalf("A1 owes %s through %s, want %s through %s", u.Balance, u.PaidThrough, balance, paidThrough)
	}
}

func TestAClockThatRanAYearAheadHeals(t *testing.T) {
	s := jumpedSite(t)
	day := s.today()
	s.expect("A1", access.Active)
	s.expect("A2", access.Delinquent)
	s.expect("A3", access.Active)
	s.expectAccount("1275.00", day.AddDays(10))

	s.admin.Browser().Visit("/attention").Press("The server's clock").See("Rent charged ahead of time").Inspect("clock-jump")
	page := s.admin.Get("/attention").Says("jumped back").Follow("The server's clock")
	page.Within("#charges").Says("A1", "52 periods", "$1,300.00")
	page.Within("#overrides").Says("A2", "Paying on Friday")
	s.site.As(s.company, permission.Staff).Get(page.URL.Path).Lacks("Take these back")
	s.admin.Post(page.URL.Path+"/take-back", "digest", "old").Expect(http.StatusConflict)
	page.Submit("Take these back").Says("Taken back").Lacks("jumped back")
	s.expectAccount("-25.00", day.AddDays(10))
	s.expectOpening(3)

	// Each period is charged again on its day, and an earlier payment can still be reversed.
	s.Clock.Advance(4 * 24 * time.Hour)
	s.Must(s.CatchUp(t.Context()))
	s.expectAccount("0.00", day.AddDays(10))
	s.expect("A2", access.Delinquent)
	s.enter(apply.Entry{Kind: rent.Reversal, Amount: money.MustParse("25"), Reverses: 2})
	s.expectAccount("25.00", day.AddDays(3))
}

func TestAJumpUndoesNothingUnasked(t *testing.T) {
	s := jumpedSite(t)
	s.Clock.Advance(time.Minute)
	s.admin.Post("/units/"+s.Unit("A2").ULID+"/override", "kind", "lockout", "note", "No longer paying")
	s.admin.Get("/attention").Follow("The server's clock").Lacks("Paying on Friday").Submit("Leave as it is").Lacks("jumped back")
	s.expectAccount("1275.00", s.today().AddDays(10))
}
