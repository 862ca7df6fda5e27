package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"hasp/e2e/harness"
	"hasp/internal/app"
	"hasp/internal/app/apptest"
	"hasp/internal/base/civil"
	"hasp/internal/base/money"
	"hasp/internal/demo"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
	"hasp/internal/identity/permission"
	"hasp/internal/manage/location"
	"hasp/internal/store"
)

// region is a company with three locations, on Monday 15 June.
type region struct {
	*harness.Site
	company             domain.Company
	alder, birch, cedar domain.Location
	admin               *harness.Client
}

func openRegion(t *testing.T) region {
	t.Parallel()
	r := region{Site: harness.Start(t)}
	r.company = r.Company("Harbor Storage")
	r.alder, r.birch, r.cedar = r.Location(r.company, "Alder"), r.Location(r.company, "Birch"), r.Location(r.company, "Cedar")
	r.admin = r.As(r.company, permission.Admin)
	return r
}

// behindSince is a balance on a unit that is paid through a day in June.
func behindSince(day int, amount string) fact.Update {
	paid, _ := civil.New(2026, time.June, day)
	return fact.Update{Balance: fact.Set(money.MustParse(amount)), PaidThrough: fact.Set(paid)}
}

func (r region) expectOrder(path string, want ...string) *harness.Page {
	r.T.Helper()
	page := r.admin.Get(path)
	if got := page.Texts("tbody th a"); !slices.Equal(got, want) {
		r.T.Fatalf("%s lists %v, want %v", path, got, want)
	}
	return page
}

func TestThePortfolioPutsTroubleFirstAndSorts(t *testing.T) {
	r := openRegion(t)
	r.Let(r.alder, "A1", "Ada", "+12025550141", behindSince(1, "80"))
	r.Let(r.alder, "A2", "Bo", "+12025550142", behindSince(17, "40"))
	r.Let(r.birch, "B1", "Cy", "", behindSince(2, "150"))
	r.Let(r.birch, "B2", "Di", "", fact.Update{})
	sold := r.Let(r.cedar, "C1", "Ed", "+12025550143", fact.Update{Auction: fact.Set(true)})

	page := r.expectOrder("/", "Cedar", "Birch", "Alder")
	page.Within(".totals").Says("Denied 2", "this week 1", "$230.00", "attention 3")
	if got := page.Texts(`tr:contains("Alder") .states span, tr:contains("Alder") .numeric`); !slices.Equal(got, []string{"2", "1", "1", "$80.00", "0"}) {
		t.Errorf("Alder's row is %v", got)
	}
	page.Within(`tr:contains("Alder") [data-label="Losing"]`).Follow("1").Says("A2 loses access")
	r.expectOrder("/?sort=name", "Alder", "Birch", "Cedar")
	r.expectOrder("/?sort=-overdue", "Birch", "Alder", "Cedar")
	r.As(r.company, permission.Manager, r.alder, r.cedar).Get("/").Says("3 units at 2 locations").Lacks("Birch")

	r.admin.Post("/units/" + sold.ULID + "/auction/clear")
	r.expectOrder("/", "Birch", "Alder", "Cedar")
	r.Advance(3 * 24 * time.Hour)
	r.admin.Get("/").Within(".totals").Says("Denied 3", "this week 0", "$270.00")
}

func TestOneLocationShowsItsDay(t *testing.T) {
	r := openRegion(t)
	day := func() *harness.Page { return r.admin.Get("/?location=" + r.alder.ULID) }
	day().Says("No units yet").Within("#setup").Says("Bring in units from a PMS", "Check when tenants lose access", "Invite your colleagues")
	r.Let(r.alder, "A1", "Ada", "+12025550141", behindSince(1, "80"))
	r.Let(r.alder, "A2", "Bo", "+12025550142", behindSince(17, "40"))
	day().Within("#today").Says("this week 1", "Overdue on 1 unit $80.00", "Padlocks to change 1")
	day().Within("#next").Says("A2 loses access on Thursday unless $40.00 is paid", "Bo")
	day().Follow("Padlocks to change").Submit("It is on")
	day().Says("Padlocks to change 0")
	r.As(r.company, permission.Staff, r.alder).Get("/").Lacks("Next steps")
}

func TestAttentionIsCountedAcrossTheCompany(t *testing.T) {
	r := openRegion(t)
	for n := range 57 {
		r.Let([]domain.Location{r.alder, r.birch}[n%2], fmt.Sprint("A", n), fmt.Sprintf("Pat %c%c", 'A'+n/8, 'a'+n%8), "", fact.Update{})
	}
	r.Let(r.cedar, "C1", "Ed", "+12025550143", fact.Update{Auction: fact.Set(true)})

	page := r.admin.Get("/attention").Says("Open 58", "No phone (57)", "at 2 locations")
	if got := page.Texts("#attention h2"); !slices.Equal(got, []string{"Paid up, but in auction", "No phone"}) {
		t.Errorf("the groups are %v", got)
	}
	first := page.Follow("See all 57")
	second := first.Follow("Next")
	names := slices.Concat(first.Texts("#attention li a.strong"), second.Texts("#attention li a.strong"))
	if slices.Sort(names); len(slices.Compact(names)) != 57 {
		t.Errorf("the two pages name %v", names)
	}
	r.admin.Get("/attention?location=" + r.birch.ULID).Says("Open 28").Lacks("auction")

	var selected []string
	for _, box := range second.Find(`[name="selected"]`).EachIter() {
		selected = append(selected, "selected", box.AttrOr("value", ""))
	}
	r.As(r.company, permission.Manager, r.alder).Post("/attention/snooze", selected...).Expect(http.StatusNotFound)
	r.admin.Post("/attention/snooze", selected...).Says("Snoozed 7 items", "Open 51", "Snoozed 7")
	r.admin.Post("/attention/wake", selected[:4]...).Says("Open 53", "Snoozed 5")
}

func TestPagesHearOfASnoozeAndOfMidnight(t *testing.T) {
	r := openRegion(t)
	unit := r.Let(r.alder, "A1", "Ada", "", fact.Update{})
	hears := func(path string, change func()) {
		t.Helper()
		stream := r.admin.Get(path).Find("#live").AttrOr("data-stream", "")
		r.Advance(time.Second)
		r.admin.Get(stream).Says("id:").Lacks("data:")
		change()
		r.admin.Get(stream).Says("data:")
	}
	hears("/attention", func() { r.admin.Get("/attention").Within(`[data-kind="no_phone"]`).Submit("Snooze") })
	for _, path := range []string{"/coming-up", "/units/" + unit.ULID + "/ledger"} {
		hears(path, func() {
			r.admin.Post("/units/"+unit.ULID+"/override", "kind", "lockout", "note", path, "until", "2026-06-16T12:00")
		})
	}
	r.Advance(24 * time.Hour)
	hears("/coming-up", func() { r.Advance(12 * time.Hour) })

	r.Advance(5*24*time.Hour + 11*time.Hour)
	r.admin.Get("/attention").Says("Snoozed 1")
	hears("/attention", func() { r.Advance(time.Hour) })
	r.admin.Get("/attention").Says("Open 1", "Snoozed 0")
}

func TestASnoozedRowStaysUnderTheFinger(t *testing.T) {
	r := openRegion(t)
	r.Let(r.alder, "A1", "Ada", "", fact.Update{})
	r.Let(r.alder, "A2", "Bo", "", fact.Update{})
	const underTheFinger = `document.elementFromPoint(...clickAt).innerText`
	b := r.admin.Browser().Visit("/attention").Press("Snooze").See("Snoozed 1").Wait(underTheFinger + ` === "Snoozed"`)
	r.Let(r.alder, "A3", "Cy", "", fact.Update{})
	b.See("Cy has no phone").Wait(underTheFinger + ` === "Snoozed"`).Inspect("attention-snoozed")
	b.Click(`li:not([data-crossed]) .select-unit`).Press("Snooze for a week").See("Snoozed 2")
	b.Visit("/attention?show=snoozed").Press("Bring back").Wait(underTheFinger + ` === "Open again"`)
}

func TestFortySitesInABrowser(t *testing.T) {
	t.Parallel()
	clock := &demo.Clock{}
	site := harness.Start(t, func(config *app.Config) { clock.Real, config.Clock = config.Clock, clock.Now })
	site.Must(demo.Seed(t.Context(), site.App, clock, demo.Size{Locations: 40, Units: 20}, apptest.Password))
	locations := func() []domain.Location {
		all, err := store.Reading(t.Context(), site.DB, func(tx *store.Tx) ([]domain.Location, error) { return tx.Locations(domain.Everything, domain.Page{}) })
		site.Must(err)
		return all
	}
	all := locations()
	troubled := all[slices.IndexFunc(all, func(l domain.Location) bool { return l.Code == "L040" })]

	b := site.SignIn(domain.User{Email: demo.SignIns[0].Email}).Browser().Visit("/").See("at 40 locations")
	b.Wait(`(row => row.dataset.location === "` + troubled.ULID + `" && row.getBoundingClientRect().bottom < innerHeight)(document.querySelector("tbody tr"))`)
	b.Inspect("portfolio").Click(`tbody [data-label="Attention"] a`).See("Paid up, but in auction")
	b.Visit("/attention").Inspect("attention-company").Visit("/").Press("Maple Road").See("Next to lose access").Inspect("site-day")
	b.Visit("/overrides").See("Fuel cans").Inspect("overrides")

	b.Visit("/").Press("Compare policies").See("4 of 40 locations").Inspect("policies")
	for _, at := range all[:30] {
		b.Click(`[name="site"][value="` + at.ULID + `"]`)
	}
	b.Press("Change their policy").Type("grace_period_days", "1").Inspect("policies-form").Press("Preview the change")
	b.See("Who loses access").Inspect("policies-preview").Press("Save at 30 locations").See("The policy is saved at 30 locations")
	for i, at := range locations() {
		if changed := at.Policy.GraceDays == 1; changed != (i < 30) {
			t.Errorf("%s has %d grace days", at.Name, at.Policy.GraceDays)
		}
	}
}

func TestTheOverviewShowsGatesAndCodesToChange(t *testing.T) {
	r := openRegion(t)
	at, err := r.Locations.AddLocation(t.Context(), permission.CommandLine(r.company.ID), location.NewLocation{Details: location.Details{Name: "Dogwood"}, Keypad: "Yard gate"})
	r.Must(err)
	r.Let(at, "D1", "Ada", "+12025550141", fact.Update{})
	r.admin.Get("/?location=" + at.ULID).Says("Codes to change 1")
	r.admin.Get("/").Within(`[data-label="Gate"]`).Says("1 to do")
	r.Advance(25 * time.Hour)
	r.admin.Get("/").Within(`[data-label="Gate"]`).Says("Out of step")
}
