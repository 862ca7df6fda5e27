package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"hasp/internal/apply"
	"hasp/internal/domain/fact"
	"hasp/internal/identity/permission"
	"hasp/internal/report/search"
)

func TestSearchForgivesASlipAndTakesANameWithAUnit(t *testing.T) {
	t.Parallel()
	h := openHelpdesk(t)
	h.let("B204", newcomer("Ana María Lindqvist", ""), fact.Update{})
	h.let("C7", newcomer("Bo Lindqvist", ""), fact.Update{})
	for _, typed := range []string{"lindqvist b204", "B-204 Ana", "ana lind 204", "lindqvist unit b 204", "ana lindkvist", "lindqvist anna"} {
		expectFound(t, h.support, typed, "B204")
	}
	for _, typed := range []string{"lindkvist", "lindvist", "linddqvist", "lnidqvist", "kindqvist", "indqvist"} {
		expectFound(t, h.support, typed, "B204", "C7")
	}
	for _, typed := range []string{"bo b204", "linkkvist", "b205"} {
		expectFound(t, h.support, typed)
	}
	h.support.Get("/search?q=lindkvist").Says("one letter away")
	elsewhere := h.As(h.company, permission.Staff, h.Location(h.company, "Hill Road"))
	for _, typed := range []string{"lindkvist", "lindqvist b204"} {
		expectFound(t, elsewhere, typed)
	}
	elsewhere.Get("/search/suggestions?q=lind").Lacks("Lindqvist")
}

func TestEnterOpensOnlyASingleExactMatch(t *testing.T) {
	t.Parallel()
	h := openHelpdesk(t)
	ana := h.let("A1", newcomer("Ana Ruiz", "+12025550143"), fact.Update{})
	h.let("A10", newcomer("Bo Chen", ""), fact.Update{})
	h.let("A11", newcomer("Bo Chen", ""), fact.Update{})
	for typed, want := range map[string]string{
		"a1": "/units/" + ana.After.ULID, "ruiz+a1": "/units/" + ana.After.ULID, "Ruiz+Ana": tenantPath(ana), "202-555-0143": tenantPath(ana),
		"bo+chen": "", "ruiz": "", "ana+ruis": "", "": "",
	} {
		path := "/search?open=exact&q=" + typed
		if want == "" {
			want = path
		}
		h.support.Get(path).At(want)
	}
}

func TestSuggestionsFromTheKeyboard(t *testing.T) {
	t.Parallel()
	h := openHelpdesk(t)
	h.let("A1", newcomer("Ana Ruiz", "+12025550143"), h.owing(150, 34))
	second := h.let("A2", newcomer("Ana Ruiz", "+12025550177"), fact.Update{})
	b := h.manager.Browser().Visit("/tenants").Click("#search").Do(chromedp.KeyEvent("ruiz")).See("A2 · (202) 555-0177").Inspect("suggestions")
	b.Visit("/tenants").Click("#search").Do(chromedp.KeyEvent("ruiz")).See("All results for “ruiz”").
		Do(chromedp.KeyEvent(kb.ArrowDown + kb.ArrowDown + kb.Enter)).Wait(`location.pathname === "` + tenantPath(second) + `"`)
	b.Click("#search").Do(chromedp.KeyEvent("a1" + kb.Enter)).See("The way back in")

	b.Visit("/units/"+h.vacant("B1")).Press("Move in").Type("tenant_search", "0177").See("A2 · (202) 555-0177").Inspect("tenant-picker")
	b.Do(chromedp.KeyEvent(kb.ArrowDown)).Press("Move in").See("Moved in.").Visit(tenantPath(second)).See("2 units")
}

// vacant adds an empty unit, and returns its ULID.
func (h helpdesk) vacant(name string) string {
	return h.run(apply.Batch{Changes: []apply.Change{{Name: fact.Set(name), Listed: fact.Set(true)}}}).Results[0].Unit.After.ULID
}

func TestPickerTellsNamesakesApartWithoutJavaScript(t *testing.T) {
	t.Parallel()
	h := openHelpdesk(t)
	first := h.let("A1", newcomer("Ana Ruiz", "+12025550143"), fact.Update{})
	second := h.let("A2", newcomer("Ana Ruiz", "+12025550177"), fact.Update{})
	for n := range 2 * search.MaxSuggestions {
		h.let(fmt.Sprint("C", n), newcomer(fmt.Sprintf("Bo Chen%c", 'a'+n), ""), fact.Update{})
	}
	form := h.manager.Get("/units/"+h.vacant("B1")+"/move-in").Lacks("Ana Ruiz", "Bo Chen")
	if offered := form.Submit("Find", "tenant_search", "chen").Says("Keep typing").Find("[name=tenant]").Length(); offered != search.MaxSuggestions+1 {
		t.Errorf("%d choices are offered", offered)
	}
	found := form.Submit("Find", "tenant_search", "ruiz", "balance_due", "x").Says("A1 · (202) 555-0143", "A2 · (202) 555-0177")
	refused := found.Submit("Move in", "tenant", second.TenantAfter.ULID, "tenant_search", "nobody").Expect(http.StatusUnprocessableEntity)
	refused.Submit("Move in", "balance_due", "").Says("Moved in.")

	h.manager.Get(tenantPath(first)).Within("#alike").Says("A2, B1 · (202) 555-0177")
	h.manager.Get(tenantPath(first)+"/merge").Submit("Preview").Rejects("into", "Choose one").
		Submit("Preview", "into", second.TenantAfter.ULID).Submit("Merge").Says("Merged.")
	h.manager.Get("/activity").Says("Ana Ruiz (A1 · (202) 555-0143) into that of Ana Ruiz (A2, B1 · (202) 555-0177)")
}

func TestTenantList(t *testing.T) {
	t.Parallel()
	h := openHelpdesk(t)
	zoe := h.let("A1", newcomer("Zoe Adams", ""), fact.Update{})
	h.let("A2", newcomer("Ana Ruiz", ""), fact.Update{})
	bo := h.let("A3", newcomer("Bo Chen", ""), fact.Update{})
	for _, left := range []string{bo.After.ULID, h.let("A4", holderOf(bo), fact.Update{}).After.ULID, h.let("A5", holderOf(zoe), fact.Update{}).After.ULID} {
		h.Advance(time.Minute)
		h.manager.Post("/units/" + left + "/move-out")
	}
	for query, want := range map[string][]string{
		"": {"Ana Ruiz", "Zoe Adams"}, "show=former": {"Bo Chen"}, "show=all": {"Ana Ruiz", "Bo Chen", "Zoe Adams"},
		"q=a1": {"Zoe Adams"}, "q=chen": nil, "q=chen&show=former": {"Bo Chen"}, "page=2": nil,
	} {
		if got := h.support.Get("/tenants?" + query).Expect(http.StatusOK).Texts("#tenant-list tbody th a"); !slices.Equal(got, want) {
			t.Errorf("?%s lists %v, want %v", query, got, want)
		}
	}
	h.support.Get("/tenants?show=former").Says("Left A4")
	h.As(h.company, permission.Staff, h.Location(h.company, "Hill Road")).Get("/tenants?show=all").Says("No tenants yet")
}
