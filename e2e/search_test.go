package e2e

import (
	"fmt"
	"net/url"
	"slices"
	"testing"

	"hasp/e2e/harness"
	"hasp/internal/apply"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
	"hasp/internal/identity/permission"
	"hasp/internal/report/search"
)

func init() {
	guard(routes{"/search": everyRole, "/search/suggestions": everyRole, "/tenants": everyRole}, nil)
}

// searchFor types into the side bar's search box.
func searchFor(c *harness.Client, typed string) *harness.Page {
	box := c.Get("/").Within(`form[role="search"]`)
	return c.Get(box.AttrOr("action", "") + "?" + box.Find("input").AttrOr("name", "") + "=" + url.QueryEscape(typed))
}

func expectFound(t *testing.T, c *harness.Client, typed string, units ...string) {
	t.Helper()
	if found := c.Get("/search?q=" + url.QueryEscape(typed)).Expect(200).Texts("#results th a"); !slices.Equal(found, units) {
		t.Errorf("%q finds %v, want %v", typed, found, units)
	}
}

func TestSearchFindsWhateverTheCallerSays(t *testing.T) {
	t.Parallel()
	h := openHelpdesk(t)
	ana := newcomer("Ana María O'Muñoz", "+12025550143")
	ana.Email, ana.ExternalID = fact.Set("ana.om@example.test"), "TN-7781"
	first := h.let("B204", ana, h.owing(150, 34))
	h.let("C7", holderOf(first), fact.Update{})
	h.let("D1", newcomer("Diana Lindqvist", "+61491570156"), fact.Update{})
	h.manager.Post("/units/"+first.After.ULID+"/lock", "serial", "SN-00:42-K")

	for _, typed := range []string{
		"munoz", "omunoz", "O'MUÑOZ", "o’muñoz, ana", "ana munoz", "munoz maria", "mar an", "Ana.OM@example.test", "tn 7781",
		"(202) 555-0143", "202.555.0143", "+1 202 555 0143", "1-202-555-0143", "2025550143 x12", "555-0143", "0143",
	} {
		expectFound(t, h.support, typed, "B204", "C7")
	}
	for _, typed := range []string{"b-204", "B 204", "unit b204", "204", "sn0042k", "SN-00"} {
		expectFound(t, h.support, typed, "B204")
	}
	for _, typed := range []string{"0491 570 156", "+61 (0)491 570 156", "0011 61 491 570 156"} {
		expectFound(t, h.support, typed, "D1")
	}
	for _, typed := range []string{"", "%", "_", "'", "-- ;", "#", "+", "unit", "ana lindqvist", "(303) 555-0143", "143"} {
		expectFound(t, h.support, typed)
	}
	searchFor(h.support, "munoz").Within(unitElement(first)+`[data-reason="delinquent"]`).Says("Denied", "Behind on this unit delinquent", "Wharf Street")
}

func TestSearchFollowsChanges(t *testing.T) {
	t.Parallel()
	h := openHelpdesk(t)
	unit := h.let("A1", newcomer("Ana Ruiz", "+12025550143"), fact.Update{})
	path := "/units/" + unit.After.ULID
	h.manager.Post(tenantPath(unit)+"/edit", "first_name", "Ana", "last_name", "Vega")
	h.manager.Post(path+"/rename", "name", "Z9")
	h.manager.Post(path+"/lock", "serial", "SN-1")
	h.manager.Post(path + "/lock/remove")
	for _, old := range []string{"ruiz", "0143", "A1", "SN-1"} {
		expectFound(t, h.support, old)
	}
	expectFound(t, h.support, "z9", "Z9")
	searchFor(h.support, "sn1").Says("Spare").Follow("Lock SN-1").Expect(200)

	duplicate := h.let("Z10", newcomer("Anita Vega", ""), fact.Update{})
	h.run(apply.Batch{Tenants: []apply.TenantChange{{Tenant: duplicate.After.TenantID, MergeInto: unit.After.TenantID}}})
	expectFound(t, h.support, "anita", "Z9", "Z10")

	h.manager.Post(path + "/move-out")
	h.manager.Post("/units/" + duplicate.After.ULID + "/move-out")
	searchFor(h.support, "vega").Says("No unit is linked").Follow("Ana Vega").At(tenantPath(unit)).Says("No units now")
}

func TestSearchSeesOnlyWhatThePersonMay(t *testing.T) {
	t.Parallel()
	h := openHelpdesk(t)
	hill, far := h, h
	hill.place = h.Location(h.company, "Hill Road")
	far.company = h.Company("Rival Storage")
	far.place = h.Location(far.company, "Far Side")
	for i, at := range []helpdesk{h, hill, far} {
		at.let(fmt.Sprint("A", i+1), newcomer("Ana Maria Ruiz", "+12025550143"), fact.Update{})
	}
	limited, everywhere := h.As(h.company, permission.Staff, hill.place), h.As(domain.Company{}, permission.Support)
	for _, typed := range []string{"ruiz", "ana ruiz", "0143"} {
		expectFound(t, h.support, typed, "A1", "A2")
		expectFound(t, limited, typed, "A2")
		expectFound(t, everywhere, typed, "A1", "A2", "A3")
	}
	h.support.Get("/search?q=ruiz&location=" + hill.place.ULID).Within("#results").Says("A2").Lacks("A1")
}

func TestSearchIsPagedAndBounded(t *testing.T) {
	t.Parallel()
	h := openHelpdesk(t)
	var batch apply.Batch
	for n := range search.MaxMatches + 1 {
		batch.Changes = append(batch.Changes, apply.Change{Name: fact.Set(fmt.Sprintf("AB%03d", n)), Listed: fact.Set(true)})
	}
	h.run(batch)
	h.let("AB", newcomer("Ana Ruiz", ""), fact.Update{})
	page := searchFor(h.support, "ab").Says("There may be more", "1–50 of 250")
	if first := page.Texts("#results th a")[0]; first != "AB" {
		t.Errorf("the first result is %s, and not the exact match", first)
	}
	page.Follow("Next").Says("AB049", "51–100").Lacks("AB048")
}
