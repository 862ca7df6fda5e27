package bench

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"hasp/internal/apply"
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
	"hasp/internal/manage/location"
	"hasp/internal/store"
)

func largeLocation() int { return size("HASP_BENCH_UNITS", 50_000) }

// household returns an estate whose one tenant has that many units, all owing and within grace, and the tenant's path.
func household(b *testing.B, units int) (*estate, string) {
	e := openEstate(b, "", 1, 0)
	return e, e.tenantPath(e.let(0, units, func(int) (tenant, paidDays int) { return 0, -2 })[0])
}

func BenchmarkHousehold(b *testing.B) {
	large, _ := household(b, 200)
	small, _ := household(b, 20)
	if !strings.Contains(large.get("/coming-up", ""), "across 200 units") {
		b.Fatal("no row depends on the whole household")
	}
	took, floor := medians(21, func(int) { large.get("/coming-up", "") }, func(int) { small.get("/coming-up", "") })
	reportRatio("Coming up, a tenant of 200 owing units against 20", took, floor, 12)

	large, largePath := household(b, 500)
	small, smallPath := household(b, 50)
	for _, e := range []*estate{large, small} { // so that every unit is denied, and shuts every other
		policy := e.locations[0].Policy
		policy.GraceDays = 0
		e.Apply(e.locations[0], apply.Batch{Policy: fact.Set(policy)})
	}
	for _, page := range []string{"", "/past", "/timeline"} {
		took, floor := medians(11, func(int) { large.get(largePath+page, "") }, func(int) { small.get(smallPath+page, "") })
		reportRatio("/tenants/{tenant}"+page+", 500 denied units against 50", took, floor, 10)
		reportSize("/tenants/{tenant}"+page+", 500 denied units", large.get(largePath+page, ""))
	}
}

func BenchmarkLargeLocation(b *testing.B) {
	units := largeLocation()
	large, small := openEstate(b, "site", 1, units), openEstate(b, "site", 1, units/10)
	at := func(e *estate) string { return "/locations/" + e.locations[0].ULID }
	tenants := map[*estate]string{large: large.tenantPath(large.unit(0, "R1")), small: small.tenantPath(small.unit(0, "R1"))}
	compare := func(work string, request func(e *estate)) {
		took, floor := medians(15, func(int) { request(large) }, func(int) { request(small) })
		reportRatio(work+", at "+text.Number(units)+" units against "+text.Number(units/10), took, floor, 2)
	}
	compare("The walk-through", func(e *estate) { e.get(at(e)+"/walk", "") })
	compare("A tenant's page", func(e *estate) { e.get(tenants[e], "") })
	compare("Adding a spare lock", func(e *estate) {
		e.post(at(e)+"/hardware/locks/new", url.Values{"serial": {rand.Text()}}, http.StatusSeeOther)
	})
	compare("Adding an empty zone", func(e *estate) {
		e.post(at(e)+"/hardware/zones/new", url.Values{"name": {rand.Text()}}, http.StatusSeeOther)
	})

	e, there := large, " at "+text.Count(units, "unit")
	vacant := e.Apply(e.locations[0], apply.Batch{Changes: []apply.Change{{Name: fact.Set("Spare"), Listed: fact.Set(true)}}}).Results[0].Unit.After
	gate := read(e, func(tx *store.Tx) ([]domain.EntryPoint, error) { return tx.EntryPoints(e.locations[0].ID) })[0]
	policy := url.Values{}
	for name, value := range location.FormatPolicy(e.locations[0].Policy) {
		policy.Set(name, value)
	}
	policy.Set("grace_period_days", "60")
	reportSize("Move-in"+there, e.get("/units/"+vacant.ULID+"/move-in", ""))
	reportSize("Merge"+there, e.get(tenants[e]+"/merge", ""))
	reportSize("Remove a gate"+there, e.get(fmt.Sprint(at(e), "/hardware/entry-points/", gate.ULID, "/remove"), ""))
	reportSize("Policy preview"+there, e.post(at(e)+"/policy", policy, http.StatusOK))
}
