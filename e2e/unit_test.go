package e2e

import (
	"net/http"
	"os"
	"slices"
	"testing"
	"time"

	"hasp/e2e/harness"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/identity/permission"
	"hasp/internal/manage/unit"
	"hasp/internal/report/units"
)

func init() {
	guard(routes{
		"/":                               everyRole,
		"/units":                          everyRole,
		"/units/{unit}":                   everyRole,
		"/units/{unit}/history":           everyRole,
		"/units/{unit}/re-evaluate":       everyRole,
		"/units/{unit}/...":               managers,
		"/locations/{location}/units/new": managers,
	}, fixtures{
		"unit": func(w *world) string {
			w.Must(w.Accounts.AllowLetIn(w.T.Context(), w.admin, true)) // or that route would refuse support and staff
			plan, err := w.Units.Add(w.T.Context(), w.admin, w.location.ULID, unit.NewUnits{First: "W1"})
			w.Must(err)
			return plan.Results[0].Unit.After.ULID
		},
	})
}

const plainRoll = "../internal/source/spreadsheet/importer/testdata/plain.csv"

// openFilledOffice is an office with the nine units of the plain rent roll, which has every state.
func openFilledOffice(t *testing.T) office {
	o := openOffice(t)
	roll, err := os.ReadFile(plainRoll)
	o.site.Must(err)
	o.load(string(roll), 9)
	return o
}

func (o office) unit(name string) *harness.Page {
	o.site.T.Helper()
	return o.Get("/units").Within("#unit-list").Follow(name)
}

// expect checks what a unit's page says of it to scripts.
func (o office) expect(name string, want access.Outcome) {
	o.site.T.Helper()
	heading := o.unit(name).Find(".page-header")
	if state, reason := heading.AttrOr("data-state", "?"), heading.AttrOr("data-reason", "?"); state != string(want.State()) || reason != string(want.Reason()) {
		o.site.T.Fatalf("%s is %s (%s), want %s", name, state, reason, want)
	}
}

func (o office) expectListed(page *harness.Page, want ...string) {
	o.site.T.Helper()
	if got := page.Texts("#unit-list tbody th a"); !slices.Equal(got, want) {
		o.site.T.Errorf("%s lists %v, want %v", page.URL, got, want)
	}
}

func TestTheListFiltersAndSorts(t *testing.T) {
	o := openFilledOffice(t)
	for query, want := range map[string][]string{
		"":                                       {"A1", "A2", "A10", "B1", "B2", "B3", "B4", "C1", "C2"},
		"state=tenant_denied":                    {"A2", "B1", "B4"},
		"state=auction":                          {"B3"},
		"state=none":                             nil,
		"reason=pms_exempt":                      {"B2"},
		"source=push":                            nil,
		"q=fixture+BO":                           {"A2", "A10"},
		"q=b-3":                                  {"B3"},
		"q=%25":                                  nil,
		"q=555-0145":                             {"B1"},
		"state=tenant_denied&sort=-name":         {"B4", "B1", "A2"},
		"state=tenant_permitted&sort=-balance":   {"B2", "A1", "A10"},
		"state=tenant_denied&sort=paid_through":  {"A2", "B1", "B4"},
		"state=tenant_denied&sort=-paid_through": {"B1", "A2", "B4"},
	} {
		o.expectListed(o.Get("/units?"+query).Expect(http.StatusOK), want...)
	}
	o.Get("/units?q=fixture").Within(".tabs").Says("All 2", "Permitted 1", "Denied 1", "Auction 0")
	o.Get("/units?state=lost").Expect(http.StatusUnprocessableEntity).Says(`"lost" is not a value that state can have`)
}

func TestALargeCompanysFilterMatchesByPrefix(t *testing.T) {
	o := openFilledOffice(t)
	admin := permission.CommandLine(o.company.ID)
	limited, everywhere, rival := admin, admin, permission.CommandLine(o.site.Company("Rival Storage").ID)
	here, err := o.site.Locations.FindLocation(t.Context(), admin.Scope, "Wharf Street")
	o.site.Must(err)
	limited.Scope, everywhere.Scope = here.Scope(), domain.Everything
	list := func(actor permission.Actor, search string, hits int) units.List {
		l, err := o.site.UnitReports.List(t.Context(), actor, units.Query{Filter: domain.UnitFilter{Search: search}, Bounds: units.Bounds{Scanned: -1, Hits: hits}})
		o.site.Must(err)
		return l
	}
	for search, want := range map[string]int{"fixt": 2, "fixture bo": 2, "b-3": 1, "555-0145": 1, "ixture": 0} {
		for _, actor := range []permission.Actor{admin, limited, everywhere} {
			if l := list(actor, search, 100); len(l.Units) != want || l.Total() != want || l.Cut() {
				t.Errorf("%q in %+v lists %d units of %d, cut %t; want %d", search, actor.Scope, len(l.Units), l.Total(), l.Cut(), want)
			}
		}
		if l := list(rival, search, 100); l.Total() != 0 {
			t.Errorf("%q gives another company %d units", search, l.Total())
		}
	}

	if whole, cut := list(admin, "b", 100), list(admin, "b", 2); whole.Total() <= 2 || whole.Cut() || cut.Total() != 2 || len(cut.Units) != 2 || !cut.Cut() {
		t.Errorf("of %d units, a bound of 2 lists %d and counts %d, cut %t", whole.Total(), len(cut.Units), cut.Total(), cut.Cut())
	}
}

func TestARangeIsAddedWholeAndPaged(t *testing.T) {
	o := openOffice(t)
	o.Get("/").Says("No units yet").Follow("Add units").Submit("Add", "name", "B1", "through", "B52").Says("Added 52 units")
	o.expectListed(o.Get("/units").Says("1–50 of 52").Follow("Next"), "B51", "B52")

	refused := o.Get("/units").Follow("Add units").Submit("Add", "name", "b52", "through", "b60").Rejects("name", "already a unit named B52")
	if got := refused.Value("through"); got != "b60" {
		t.Errorf("the form came back with %q", got)
	}
	o.Get("/units").Says("of 52")
}

func TestEveryNumberOnTheOverviewLeadsToItsUnits(t *testing.T) {
	o := openFilledOffice(t)
	overview := o.Get("/")
	o.expectListed(overview.Follow("3 Denied"), "A2", "B1", "B4")
	o.expectListed(overview.Follow("1 Auction"), "B3")
	o.expectListed(overview.Follow("1 Overlocked"), "B1")
}

func TestTheUnitPageShowsTheWorking(t *testing.T) {
	page := openFilledOffice(t).unit("A2")
	page.Within("#verdict").Says("Behind on this unit", "delinquent", "here in Hasp")
	page.Within(`[data-result="matched"]`).Says("Is the rent overdue?", "$150.00", "Apr 30, 2025", "today is Jun 15, 2026")
	page.Within(`[data-step="9"]`).Says("Not reached")
	page.Within("#facts").Says("Bo Fixture", "(202) 555-0144", "Standalone")
	page.Within("#hardware").Says("900002")
	page.Within("#history").Says("by spreadsheet", "CDT")
}

func TestStaffReEvaluateAndAreShownNoOtherControl(t *testing.T) {
	o := openFilledOffice(t)
	path := o.unit("A2").URL.Path
	o.site.Advance(3 * time.Hour)
	page := o.site.As(o.company, permission.Staff).Get(path).Lacks("Let in", "Edit facts", "Archive", "Unpair")
	page.Submit("Re-evaluate").Says("Nothing changed: A2 is still denied", "fetched no new facts", "3 hours ago")
}

func TestReEvaluateSaysWhatChanged(t *testing.T) {
	o := idleOffice(t) // with no workers, nothing else can decide the unit first
	o.Get("/units").Follow("Add units").Submit("Add", "name", "B4")
	o.unit("B4").Follow("Move in").Submit("Move in", "first_name", "Ada", "move_in_date", "2026-06-16")
	o.unit("B4").Within("#next-change").Says("Jun 16, 2026, 12:00 am CDT", "Permitted")
	o.site.Clock.Advance(12 * time.Hour)
	o.unit("B4").Submit("Re-evaluate").Says("B4 is now permitted")
}

func TestAnEndedSessionUnderHTMXLeadsToSignInAndBack(t *testing.T) {
	o := openFilledOffice(t)
	action := o.unit("A2").URL.Path + "/re-evaluate"
	o.site.Advance(15 * 24 * time.Hour)
	to := o.HTMX("/units?state=auction").Post(action).Header.Get("HX-Redirect")
	if want := "/login?next=%2Funits%3Fstate%3Dauction"; to != want {
		t.Errorf("sent to %q, want %q", to, want)
	}
}
