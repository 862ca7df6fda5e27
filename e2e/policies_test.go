package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"hasp/internal/apply"
	"hasp/internal/base/money"
	"hasp/internal/base/outbound"
	"hasp/internal/domain/fact"
	"hasp/internal/identity/permission"
	"hasp/internal/source/pmssync/pmssynctest"
)

func TestSettingsReachSeveralLocationsThroughOnePreview(t *testing.T) {
	r := openRegion(t)
	r.Location(r.company, "Dogwood", "grace_period_days=20", "blanket_delinquency=true")
	r.Let(r.alder, "A1", "Ada Sample", "+12025550141", behindSince(10, "80"))
	r.Let(r.cedar, "C1", "Cy Fixture", "+12025550143", behindSince(10, "80"))

	compared := r.expectOrder("/policies", "Dogwood", "Alder", "Birch", "Cedar").Says("1 of 4 locations")
	if marked := compared.Find("mark").Length(); marked != 2 {
		t.Errorf("%d settings are marked", marked)
	}
	form := compared.Follow("Change several")
	form.Submit("Preview the change").Rejects("site", "at least one location").Says("at least one setting")
	form.Submit("Preview the change", "every", "true", "grace_period_days", "x").Rejects("grace_period_days", "number of days")
	form.Submit("Preview the change", "every", "true", "balance_threshold", "£5").Rejects("balance_threshold", "another currency")

	preview := form.Submit("Preview the change", "every", "true", "grace_period_days", "20").Says("at 3 locations", "Already that way: 1 location")
	preview.Within("#gaining").Says("Ada Sample Alder Front gate", "Cy Fixture Cedar")
	if kept := preview.Submit("Keep editing").Value("grace_period_days"); kept != "20" {
		t.Errorf("the form came back with %q", kept)
	}
	r.Let(r.birch, "B1", "Bo Example", "+12025550142", behindSince(10, "80"))
	again := preview.Submit("Save at 3 locations").Says("Nothing was saved", "Bo Example")
	r.admin.Get("/").Within(".totals").Says("Denied 3")
	again.Submit("Save at 3 locations").Says("saved at 3 locations", "0 tenants lost access and 3 gained it")
	r.admin.Get("/").Within(".totals").Says("Denied 0")
	r.admin.Get("/activity?topic=policy&location=" + r.birch.ULID).Says("grace days 0 → 20")

	r.admin.Get("/policies").Follow("Copy the policy of Dogwood").Submit("Preview the change", "site", r.alder.ULID).Says("Blanket delinquency off → on")
	r.As(r.company, permission.Manager, r.alder).Post("/policies/apply", "site", r.birch.ULID, "grace_period_days", "1").Expect(http.StatusNotFound)
}

func TestAThresholdIsForOneCurrency(t *testing.T) {
	r := openRegion(t)
	r.admin.Get("/locations/"+r.birch.ULID+"/edit").Submit("Save", "country", "GB").Says("Saved Birch")
	r.admin.Get("/policies/apply").Submit("Preview the change", "every", "true", "balance_threshold", "5").Rejects("balance_threshold", "Birch uses GBP")
	r.admin.Get("/locations/"+r.birch.ULID+"/policy").Submit("Preview the change", "balance_threshold", "$5").Rejects("balance_threshold", "in GBP")
}

func TestANewCountryWarnsOfWhatHappensToMoney(t *testing.T) {
	r := openRegion(t)
	unit := r.Let(r.alder, "A1", "Ada", "", behindSince(10, "80"))
	facts := "/units/" + unit.ULID + "/facts"
	r.admin.Get(facts).Submit("Save", "balance_due", "£90").Rejects("balance_due", "in USD")
	r.admin.Get("/locations/"+r.alder.ULID+"/edit").Submit("Save", "country", "GB").Rejects("relabel", "nothing is converted").
		Submit("Save", "relabel", "true").Says("Saved Alder")
	r.admin.Get(facts).Submit("Save", "balance_due", "£90").Says("£90.00")
}

func TestANewLocationCopiesAPolicy(t *testing.T) {
	r := openRegion(t)
	model := r.Location(r.company, "Dogwood", "grace_period_days=20", "balance_threshold=12")
	r.admin.Get("/locations/new").Submit("Add location", "name", "Elm", "timezone", "America/Denver", "like", model.ULID).
		Within(`tr:contains("Elm")`).Says("America/Denver")
	r.admin.Get("/policies").Within(`tr:contains("Elm")`).Says("$12.00", "20")
}

func TestAPreviewOfAVastChangeStaysSmall(t *testing.T) {
	r := openRegion(t)
	var batch apply.Batch
	for n := range 600 {
		owing := behindSince(10, "80")
		owing.Occupied, owing.Balance = fact.Set(true), fact.Set(money.FromCents(int64(100+n)))
		batch.Changes = append(batch.Changes, apply.Change{
			Name: fact.Set(fmt.Sprint("A", n)), Listed: fact.Set(true), Update: owing, Tenant: fact.Set(newcomer(fmt.Sprint("Pat Example", n), "")),
		})
	}
	r.Apply(r.alder, batch)
	for _, path := range []string{"/locations/" + r.alder.ULID + "/policy", "/policies/apply?site=" + r.alder.ULID} {
		preview := r.admin.Get(path).Submit("Preview the change", "grace_period_days", "20").Says("And 500 more")
		if len(preview.Body) > 100_000 {
			t.Errorf("the preview of %s is %d bytes", path, len(preview.Body))
		}
	}
}

func TestBackAfterSavingAPolicy(t *testing.T) {
	r := openRegion(t)
	b := r.admin.Browser().Visit("/locations/"+r.alder.ULID+"/policy").Type("grace_period_days", "5").See("Jun 6")
	b.Type("grace_period_days", "-3").Wait(`!document.querySelector("#worked-date").innerText.includes("June")`)
	b.Type("grace_period_days", "7").Press("Preview the change").Press("Keep editing").Type("grace_period_days", "5").See("Jun 6")
	b.Press("Preview the change").Press("Save the policy").See("The policy is saved")
	b.Do(chromedp.NavigateBack()).Wait(`location.search.includes("preview")`).See("Grace days 0 → 5").See("Preview the change")
}

func TestANewLocationSharesAPMSAccount(t *testing.T) {
	s := newSynced(t, 2)
	s.Connect("cubby")
	second := s.site.Location(s.company, "Hill Road")
	form := s.admin.Get("/locations/" + second.ULID + "/sync/connect").Follow("as at Wharf Street")
	if strings.Contains(form.Body, s.Settings["api_key"]) || form.Value("facility_id") != "" || form.Value("base_url") != s.Settings["base_url"] {
		t.Errorf("the form holds %s", form.Body)
	}
	form.Submit("Test and preview", "facility_id", s.Settings["facility_id"]).Says("would bring in its units")
	_, elsewhere := pmssynctest.Serve(t, s.PMS, "cubby")
	form.Submit("Test and preview", "facility_id", "fac_hill", "base_url", elsewhere["base_url"]).Rejects("api_key", "")

	connector, err := s.Sync.Connector("cubby")
	s.Must(err)
	settings, err := s.Sync.Borrow(t.Context(), s.Admin, s.Place.ULID, connector, outbound.Settings{"facility_id": "fac_hill", "base_url": s.Settings["base_url"]})
	if err != nil || settings["api_key"] != s.Settings["api_key"] || settings["facility_id"] != "fac_hill" {
		t.Errorf("it would connect with %v, %v", settings, err)
	}
	s.site.As(s.site.Company("Rival Storage"), permission.Admin).Get(form.URL.RequestURI()).Expect(http.StatusNotFound)
}
