package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"hasp/internal/domain"
	"hasp/internal/identity/permission"
)

func init() {
	guard(routes{
		"/locations": admins, "/locations/new": admins, "/locations/{location}/edit": admins, "/company/rename": admins,
	}, nil)
}

func TestAddAndEditALocation(t *testing.T) {
	t.Parallel()
	o := openHeadOffice(t)
	o.admin.Get("/locations").Follow("Add location").
		Submit("Add location", "name", "wharf  street", "timezone", "Europe/London", "country", "GB", "pms_location_code", "L7", "grace_period_days", "-1").
		Rejects("name", "already a location").Rejects("grace_period_days", "from 0 to").
		Submit("Add location", "name", "Canal Basin", "grace_period_days", "5").
		Within(`tr:contains("Canal Basin")`).Says("Europe/London", "United Kingdom", "L7")

	edit := "/locations/" + o.hill.ULID + "/edit"
	stale := o.admin.Get(edit)
	o.admin.Get(edit).Submit("Save", "pms_location_code", "L7").Rejects("pms_location_code", "Canal Basin already has").
		Submit("Save", "pms_location_code", "L8", "name", "Hill Top").Says("Saved Hill Top", "L8")
	stale.Submit("Save", "country", "CA").Expect(http.StatusConflict).Says("name Hill Road → Hill Top")

	stale = o.admin.Get("/company/rename")
	o.admin.Get("/locations").Follow("Rename company").Submit("Save", "company", "Quay <b>Storage</b>").Within("aside").Says("Quay <b>Storage</b>")
	stale.Submit("Save", "company", "Pier Storage").Expect(http.StatusConflict).Says("name Harbor Storage → Quay")
	o.admin.Get("/activity").Says("Added the location Canal Basin", "name Hill Road → Hill Top; PMS location code none → L8", "Renamed the company")
}

func TestChoosingALocation(t *testing.T) {
	t.Parallel()
	o := openHeadOffice(t)
	for n := range 20 {
		o.Location(o.company, fmt.Sprint("Depot ", n+1))
	}
	o.Location(o.Company("Rival Storage"), "Hill Farm")

	chooser := o.admin.Get("/units").Within("aside").Follow("All locations").Says("And 10 more")
	chooser.Follow("Depot 2").Within("aside").Follow("Activity").Within(".switcher").Says("Depot 2")
	o.admin.Get("/locations/choose?for=units&q=HILL").Lacks("Hill Farm", "Depot").Follow("Hill Road").At("/units?location=" + o.hill.ULID)

	everywhere := o.As(domain.Company{}, permission.Support).Get("/locations/choose?q=hill").Texts(".location-choices a")
	if want := []string{"Hill Farm Rival Storage", "Hill Road Harbor Storage"}; !slices.Equal(everywhere, want) {
		t.Errorf("support with no company is offered %q, want %q", everywhere, want)
	}

	sole := o.As(o.company, permission.Manager, o.wharf).Get("/").Within("aside").Says("Wharf Street").Lacks("Team")
	sole.Follow("Import").At("/locations/" + o.wharf.ULID + "/import")
}

func TestANewLocationIsOfferedGraceAndWarnedOfNone(t *testing.T) {
	t.Parallel()
	o := openHeadOffice(t)
	form := o.admin.Get("/locations/new").Says("access ends as Jun 6 begins").Lacks("With no grace")
	if got := form.Value("grace_period_days"); got != "5" {
		t.Errorf("it offers %q days", got)
	}
	form.Submit("Add location", "name", "Canal Basin", "timezone", "Europe/London", "grace_period_days", "0").Says("Added Canal Basin", "as Jun 1 begins")

	o.admin.Browser().Visit("/locations").Press("Add location").See("Jun 6").Type("name", "Mill Lane").
		Type("grace_period_days", "0").See("access ends as Jun 1 begins").Inspect("location-no-grace").
		Wait(`document.querySelector("dialog [name=name]").value == "Mill Lane"`)
}
