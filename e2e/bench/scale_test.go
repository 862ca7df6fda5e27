package bench

import (
	"errors"
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"

	"hasp/internal/apply"
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/domain/fact"
	"hasp/internal/identity/apitoken"
	"hasp/internal/store"
)

const samples = 101

var acrossLocations = []string{
	"/", "/units", "/units?state=tenant_denied", "/units?reason=pms_lockout", "/units?sort=-balance", "/units?sort=paid_through",
	"/units?sort=-last_opened", "/units?source=pull", "/units?q=deba", "/search?q=deba", "/search?q=A100",
	"/search/suggestions?q=de", "/tenants", "/money", "/activity", "/coming-up", "/coming-up?list=changed", "/attention",
}

func largeEstate(b *testing.B) *estate {
	return openEstate(b, "large", size("HASP_BENCH_LOCATIONS", 1000), unitsPerLocation)
}

// subject is one rented unit and its tenant, somewhere in an estate.
type subject struct {
	location, unit, tenant, tenantToken string
	locationID                          domain.LocationID
	person                              int
}

// subjects spreads the samples over the whole estate, so that no cache holds them all.
func (e *estate) subjects() []subject {
	_, plain, err := e.Tokens.Add(e.b.Context(), e.admin, apitoken.Spec{Name: "Benchmark", Scopes: []string{"tenants:auth"}})
	must(e.b, err)
	issuer, err := e.Tokens.Authenticate(e.b.Context(), plain)
	must(e.b, err)
	subjects := make([]subject, samples)
	for i := range subjects {
		at, unit := i*397%len(e.locations), i*8%e.units
		location, person := e.locations[at], e.person(at, unit)
		found := read(e, func(tx *store.Tx) ([]domain.Unit, error) {
			return tx.UnitsWithExternalID(location.Scope(), fmt.Sprint("U", unit))
		})
		issued, err := e.Tokens.ForTenant(e.b.Context(), issuer, apitoken.TenantRef{ExternalID: tenantIDOf(person)})
		must(e.b, err)
		subjects[i] = subject{location.ULID, found[0].ULID, e.tenantPath(found[0]), issued.Token, location.ID, person}
	}
	return subjects
}

func BenchmarkScale(b *testing.B) {
	large, small := largeEstate(b), openEstate(b, "small", 1, unitsPerLocation)
	inLarge, inSmall := large.subjects(), small.subjects()
	large.warm()
	scale := text.Number(len(large.locations) * unitsPerLocation)
	compare := func(work string, request func(*estate, subject)) {
		took, floor := medians(samples, func(i int) { request(large, inLarge[i]) }, func(i int) { request(small, inSmall[i]) })
		reportRatio(work+", at "+scale+" units against 1,000", took, floor, 1.5)
	}
	page := func(work, path string) {
		compare(work, func(e *estate, s subject) { e.get(path+"location="+s.location, "") })
	}
	search := func(work string, term func(person int) string) {
		compare("Search by "+work, func(e *estate, s subject) {
			if !strings.Contains(e.get("/search?q="+url.QueryEscape(term(s.person)), ""), s.unit) {
				b.Fatalf("%s found nothing", term(s.person))
			}
		})
	}

	page("Unit list", "/units?")
	for _, state := range access.States {
		page("Unit list, "+string(state), "/units?state="+string(state)+"&")
	}
	page("Unit list, no hardware", "/units?state=none&")
	for _, remembered := range []struct{ work, path string }{{"Overview", "/?"}, {"Needs attention", "/attention?"}, {"Money report", "/money?"}} {
		var took, floor []time.Duration
		for i := range samples {
			took, floor = append(took, large.afterChange(inLarge[i], remembered.path)), append(floor, small.afterChange(inSmall[i], remembered.path))
		}
		reportRatio(remembered.work+" just after a change, at "+scale+" units against 1,000", percentile(took, 50), percentile(floor, 50), 1.5)
		must(b, errors.Join(large.SumUp(b.Context()), small.SumUp(b.Context()))) // as a server does by itself
		page(remembered.work, remembered.path)
	}
	compare("Unit page", func(e *estate, s subject) { e.get("/units/"+s.unit, "") })
	compare("Search suggestions", func(e *estate, s subject) { e.get("/search/suggestions?q="+url.QueryEscape(emailOf(s.person)), "") })
	compare("Search suggestions, for a misspelling", func(e *estate, _ subject) { e.get("/search/suggestions?q=qzxwvk", "") })
	compare("Tenant page", func(e *estate, s subject) { e.get(s.tenant, "") })
	search("phone", phoneOf)
	search("email", emailOf)
	search("id", tenantIDOf)
	compare("GET /access", func(e *estate, s subject) { e.get("/api/v2/access", s.tenantToken) })

	defer large.reportMemory(inLarge)

	for _, path := range acrossLocations {
		took, floor := medians(11, func(int) { large.get(path, "") }, func(int) { small.get(path, "") })
		reportRatio(fmt.Sprintf("%s, across %s against one", path, text.Count(len(large.locations), "location")), took, floor, 10)
	}
}

// afterChange times a location's page when nothing that is remembered about it holds.
func (e *estate) afterChange(s subject, path string) time.Duration {
	must(e.b, e.DB.Write(e.b.Context(), func(tx *store.Tx) error { return tx.BumpRevision(s.locationID) }))
	return timed(func() { e.get(path+"location="+s.location, "") })
}

func BenchmarkLongHistory(b *testing.B) {
	long, short := openEstate(b, "", 1, 8), openEstate(b, "", 1, 8)
	paths := map[*estate]string{long: long.change(20_000), short: short.change(100)}
	for _, page := range []string{"", "/history"} {
		took, floor := medians(samples, func(int) { long.get(paths[long]+page, "") }, func(int) { short.get(paths[short]+page, "") })
		reportRatio("/units/{unit}"+page+", after 20,000 changes against 100", took, floor, 1.5)
	}
	took, floor := medians(samples, func(int) { long.get("/activity", "") }, func(int) { short.get("/activity", "") })
	reportRatio("/activity, after 20,000 changes against 100", took, floor, 1.5)
}

// change locks one unit out and lets it back in, over and over, and returns its page's path.
func (e *estate) change(times int) (path string) {
	must(e.b, e.DB.Write(e.b.Context(), func(tx *store.Tx) error {
		for n := range times {
			plan, err := apply.RunWhole(tx, apply.Batch{
				Location: e.locations[0].ID, Source: source, Author: domain.Author{Name: "PMS", Via: domain.ViaWebhook},
				Changes: []apply.Change{{ExternalID: "U0", Update: fact.Update{Lockout: fact.Set(n%2 == 0)}}},
			})
			if err != nil {
				return err
			}
			path = "/units/" + plan.Units[0].After.ULID
		}
		return nil
	}))
	return path
}
