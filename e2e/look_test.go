package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"hasp/e2e/harness"
	"hasp/internal/apply"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
	"hasp/internal/identity/account"
	"hasp/internal/identity/permission"
	"hasp/internal/manage/location"
)

func TestADoubleTapOnTheWalkRecordsOnePadlock(t *testing.T) {
	t.Parallel()
	h := openHelpdesk(t)
	for _, name := range []string{"A1", "A2", "A3"} {
		h.let(name, newcomer("Ana Ruiz", ""), h.owing(150, 34))
	}
	walk := "/locations/" + h.place.ULID + "/walk"
	b := h.manager.Browser().Phone().Visit(walk).Press("It is on").See("To do 2")
	at := harness.Eval[[2]float64](b, "clickAt")
	b.Wait(`!document.querySelector("[data-settling]")`).Do(chromedp.MouseClickXY(at[0], at[1]))
	b.Wait(`(e => !e.closest("button") && e.closest("li").innerText.startsWith("A1"))(document.elementFromPoint(...clickAt))`)
	h.manager.Get(walk).Says("To do 2")
	b.Visit(walk).Inspect("walk-begun")
}

func TestAButtonThatMovesTakesNoTapAtFirst(t *testing.T) {
	t.Parallel()
	h := openHelpdesk(t)
	h.let("A2", newcomer("Ana Ruiz", ""), fact.Update{})
	b := h.manager.Browser().Visit("/units").Wait(watching)
	harness.Eval[bool](b, `document.addEventListener("htmx:after:swap", () => window.held = [...document.querySelectorAll("#main button")]
		.filter(e => getComputedStyle(e).pointerEvents === "none").map(e => e.ariaLabel)), true`)
	h.let("A1", newcomer("Bo Chen", ""), fact.Update{})
	if held := harness.Eval[[]string](b.Wait("window.held"), "held"); !slices.Equal(held, []string{"Re-evaluate A1", "Re-evaluate A2"}) {
		t.Errorf("held %v", held)
	}
	b.Press("Re-evaluate A2").See("Nothing changed")
}

func TestTheWalkIsPagedAcrossZonesAndKeepsDoneDoorsInPlace(t *testing.T) {
	t.Parallel()
	h := openHelpdesk(t)
	var units []*domain.UnitChange
	for n := range 5 {
		units = append(units, h.let(fmt.Sprint("A", n+8), newcomer("Ana Ruiz", ""), h.owing(150, 34)))
	}
	h.let("A1", newcomer("Bo Chen", ""), fact.Update{MoveIn: fact.Set(h.day(3))})
	h.manager.Post(pathOf(units[1]) + "/overlock")
	h.manager.Post(pathOf(units[4]) + "/overlock")
	h.manager.Post(pathOf(units[4])+"/zone", "zone", "")
	expect := func(wholeSite bool, toDo int, want string) {
		t.Helper()
		var names []string
		for number := 1; number <= 4; number++ {
			w, err := h.Overlocks.Walk(t.Context(), permission.CommandLine(h.company.ID), h.place, wholeSite, domain.Page{Number: number, Size: 2})
			if h.Must(err); w.ToDo != toDo {
				t.Errorf("%d to do, want %d", w.ToDo, toDo)
			}
			for _, stop := range w.Stops {
				names = append(names, stop.Name)
			}
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("the walk is %s, want %s", got, want)
		}
	}
	expect(false, 3, "A12 A8 A9 A10 A11")
	h.Advance(time.Hour)
	expect(false, 3, "A8 A10 A11")
	expect(true, 3, "A12 A1 A8 A9 A10 A11")
	h.manager.Post(pathOf(units[1]) + "/move-out")
	expect(false, 4, "A8 A9 A10 A11")
}

func TestALivePageTriesAgainAndEndsWithItsSession(t *testing.T) {
	t.Parallel()
	h := openHelpdesk(t)
	path := pathOf(h.let("A1", newcomer("Ana Ruiz", ""), fact.Update{}))
	b := h.support.Browser().Visit(path).Wait(watching)
	harness.Eval[bool](b, `window.working = fetch, window.fetch = async () => new Response("<p class=toast>Busy</p>", {status: 503, headers: {"HX-Retarget": "#toasts"}}), true`)
	h.manager.Post(path+"/override", "kind", "lockout", "note", "Court order")
	b.Wait(`document.body.hasAttribute("data-stale")`)
	harness.Eval[bool](b, `window.fetch = working, true`)
	b.See("Court order").Wait(`!document.body.hasAttribute("data-stale")`)

	h.Clock.Advance(account.SessionLifetime)
	h.let("A2", newcomer("Bo Chen", ""), fact.Update{})
	b.Wait(`location.pathname === "/login" && location.search.includes("next")`)
}

func TestTheCurrentTabCountsItsRows(t *testing.T) {
	o := openFilledOffice(t)
	o.Get("/units?state=tenant_denied&reason=delinquent").Within(".tabs [aria-current]").Says("Denied 1")
	o.Get("/units?reason=delinquent").Within(".tabs").Says("All 1", "Denied 3")
}

func TestAnEmptyUnitCanBeLetWhateverItsState(t *testing.T) {
	t.Parallel()
	h := openHelpdesk(t)
	var err error
	h.place, err = h.Locations.AddLocation(t.Context(), permission.CommandLine(h.company.ID), location.NewLocation{
		Details: location.Details{Name: "Open Yard"}, Policy: location.PolicyText{"timezone": "UTC"},
	})
	h.Must(err)
	from := h.let("A1", newcomer("Ana Ruiz", ""), fact.Update{})
	h.vacant("A2")
	viewed := "/units/" + h.vacant("A3")
	h.manager.Post(viewed+"/lock", "serial", "SN-3")
	h.manager.Post(viewed+"/override", "kind", "exempt", "note", "Viewing").Within(".page-header").Says("Move in")
	if offered := h.manager.Get(pathOf(from) + "/transfer").Find("#vacancies option").Length(); offered != 2 {
		t.Errorf("%d units are offered, want 2", offered)
	}
}

func TestAPaymentSentAgainSaysThatItIsRecorded(t *testing.T) {
	t.Parallel()
	h := openHelpdesk(t)
	path := pathOf(h.let("A1", newcomer("Ana Ruiz", ""), h.owing(150, 34)))
	form := h.manager.Get(path + "/payment")
	form.Submit("Record payment", "amount", "100")
	h.Advance(time.Minute)
	form.Submit("Record payment", "amount", "100").Says("The payment is recorded, once", "balance is $50.00").Lacks("Nothing changed")
}

func TestListsAndTheSideBarFit(t *testing.T) {
	t.Parallel()
	h := openHelpdesk(t, "blanket_delinquency=true", "grace_period_days=10")
	long := "Wolfeschlegelsteinhausenbergerdorffwelchevoralternwaren"
	debtor := h.let("A1", newcomer("Hubert "+long, "+12025550143"), h.owing(1250, 34))
	h.let("A2", holderOf(debtor), fact.Update{})
	h.let("A3", newcomer("Hanna "+long, "+12025550177"), h.owing(90, 2))
	h.run(apply.Batch{Changes: []apply.Change{{Name: fact.Set("A4"), Listed: fact.Set(true)}}})

	b := h.As(h.company, permission.Admin).Browser().Visit("/units").Do(chromedp.EmulateViewport(1280, 720)).Click("[form=selection]")
	for what, fits := range map[string]string{
		"a row":        `[...document.querySelectorAll("#unit-list tbody tr")].every(e => e.offsetHeight < 48)`,
		"the list":     `(e => e.scrollWidth <= e.clientWidth)(document.querySelector(".table-frame"))`,
		"the bulk bar": `document.querySelector("#selection").offsetHeight < 56`,
		"the side bar": `(e => e.scrollHeight <= e.clientHeight)(document.querySelector(".daily"))`,
	} {
		if !harness.Eval[bool](b, fits) {
			t.Errorf("%s does not fit", what)
		}
	}
	b.Press("Settings").Inspect("list-and-settings").Visit("/coming-up").Inspect("call-list").Phone()
	b.Wait(`document.querySelector("#coming-up").offsetTop < document.querySelector(".charts").offsetTop`)
	for _, path := range []string{"/tenants", "/search?q=wolf", pathOf(debtor), tenantPath(debtor), tenantPath(debtor) + "/history", tenantPath(debtor) + "/merge"} {
		if harness.Eval[bool](b.Visit(path), `document.documentElement.scrollWidth > innerWidth`) {
			t.Errorf("a long name scrolls %s sideways", path)
		}
	}
}
