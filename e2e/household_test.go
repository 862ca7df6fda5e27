package e2e

import (
	"fmt"
	"testing"
	"time"

	"hasp/e2e/harness"
	"hasp/internal/apply"
	"hasp/internal/base/civil"
	"hasp/internal/base/money"
	"hasp/internal/domain/fact"
	"hasp/internal/identity/permission"
)

func TestALargeHouseholdIsShownAPageAtATime(t *testing.T) {
	site := harness.Start(t)
	company := site.Company("Harbor Storage")
	at := site.Location(company, "Wharf Street", "grace_period_days=5", "blanket_delinquency=true")
	admin := site.As(company, permission.Admin)
	changes := make([]apply.Change, 25)
	for i := range changes {
		changes[i] = apply.Change{
			Name: fact.Set(fmt.Sprint("A", i+1)), Listed: fact.Set(true),
			Tenant: fact.Set(apply.Tenant{Group: "one", Details: fact.Details{FirstName: fact.Set("Ada")}}),
			Update: fact.Update{
				Occupied: fact.Set(true), Balance: fact.Set(money.FromCents(1000)), Unrentable: fact.Set(i == 24),
				PaidThrough: fact.Set(civil.Of(site.DB.Now(), at.Policy.Zone).AddDays(-2)),
			},
		}
	}
	tenant := "/tenants/" + site.Apply(at, apply.Batch{Changes: changes}).Units[0].TenantAfter.ULID

	admin.Get("/coming-up").Says("unless $240.00 is paid across 24 units")
	for path, want := range map[string]string{tenant: "20 from A25", tenant + "?page=2": "5 from A20"} {
		names := admin.Get(path).Says("25 units").Find("#units h3")
		if got := fmt.Sprint(names.Length(), " from ", names.First().Text()); got != want {
			t.Errorf("%s lists %s", path, got)
		}
	}
	if last := admin.Get(tenant + "/past").Follow("Next").Says("21–25 of 25").Find("[data-past]"); last.Length() != 5 {
		t.Errorf("the last page has %d units", last.Length())
	}
	admin.Browser().Visit(tenant + "?page=2").Inspect("tenant-large")
}

func TestALongTimelineHasPagesAndPrintsWhole(t *testing.T) {
	t.Parallel()
	site := harness.Start(t)
	company := site.Company("Harbor Storage")
	at := site.Location(company, "Wharf Street")
	changes := make([]apply.Change, 200)
	for i := range changes {
		changes[i] = apply.Change{
			Name: fact.Set(fmt.Sprint("A", i+1)), Listed: fact.Set(true), Update: fact.Update{Occupied: fact.Set(true)},
			Tenant: fact.Set(apply.Tenant{Group: "one", Details: fact.Details{FirstName: fact.Set("Ada")}}),
		}
	}
	tenant := site.Apply(at, apply.Batch{Changes: changes}).Units[0].TenantAfter
	site.Clock.Advance(24 * time.Hour)
	for i := range changes {
		changes[i] = apply.Change{Name: changes[i].Name, Update: fact.Update{Lockout: fact.Set(true)}}
	}
	site.Apply(at, apply.Batch{Changes: changes})

	first := site.As(company, permission.Support).Get("/tenants/" + tenant.ULID + "/timeline?from=" + civil.Of(site.DB.Now(), at.Policy.Zone).String())
	first.Says("1–250 of 401").Within("#opening").Says("A200")
	first.Within("#timeline").Says("A50 ·").Lacks("A51 ·")
	first.Follow("Next").Says("A51 ·", "A200 ·").Lacks("began", "A50 ·")
	first.Follow("Show it all, to print").Says("began", "A1 ·", "A200 ·").Lacks("of 401")
}
