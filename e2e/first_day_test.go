package e2e

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"hasp/e2e/harness"
	"hasp/web/dashboard"
)

// A new operator's first day, in a real browser.
func TestTheFirstDay(t *testing.T) {
	t.Parallel()
	site := harness.Start(t)
	site.StartWorkers()
	token, err := site.Locations.SetupToken(t.Context())
	site.Must(err)
	roll, err := filepath.Abs(plainRoll)
	site.Must(err)

	b := site.Visitor().Browser().Visit(dashboard.SetupPath(token))
	b.Wait(`document.querySelector("[name=timezone]").value === Intl.DateTimeFormat().resolvedOptions().timeZone`)
	b.Type("company", "Sample Storage").Type("name", "Maple Road").Type("timezone", "America/Chicago").Type("grace_period_days", "5")
	b.Type("email", "owner@example.test").Type("password", "a long enough password").Press("Set up Hasp").See("No units yet").Inspect("overview-empty")

	b.Press("Import a rent roll").See("Your spreadsheet").Do(chromedp.SetUploadFiles("[type=file]", []string{roll})).Press("Upload")
	b.Press("Preview the import").Press("Import 9 units").See("Imported 9 units")

	b.Visit("/").Inspect("overview").Click(`.legend a[href$="state=auction"]`).See("Ed Specimen").Wait(rowsAre("B3"))
	b.Click(`.tabs a[href$="state=tenant_denied"]`).Wait(rowsAre("A2,B1,B4")).Inspect("units")
	b.Type("q", "bo fix").Wait(rowsAre("A2")).Wait(`location.search.includes("q=bo")`)

	b.Press("A2").See("Behind on this unit").Press("How this was decided").See("$150.00 is over the threshold")
	b.See("Allowed for another unit, but the gate has not heard yet").Inspect("unit")
	b.Press("Let in").See("Override A2").Type("note", "Collecting medicine").Inspect("unit-override").Press("Set override")
	b.See("A2 is now permitted").See("Let in until Jun 15, 2026, 2:00 pm CDT")

	b.Visit("/units").Press("C1").Press("Move in").See("Move a tenant into C1").Type("first_name", "Gil").Type("last_name", "Trial")
	b.Type("phone", "(202) 555-0149").Inspect("unit-move-in").Press("Move in").See("C1 is now permitted")

	site.Restart()
	b.Visit("/units?state=tenant_permitted").Wait(rowsAre("A1,A2,A10,B2,C1")).See("Gil Trial").See("Let in by a manager")
	site.Advance(time.Hour)
	b.Visit("/units?state=tenant_denied").Wait(rowsAre("A2,B1,B4"))
}

func rowsAre(names string) string {
	return `[...document.querySelectorAll("#unit-list tbody th a")].map(a => a.textContent).join() === "` + names + `"`
}

func TestPolicyAndHardwareInABrowser(t *testing.T) {
	b := openFilledOffice(t).Browser()
	b.Visit("/").Press("Settings").Press("Policy").Type("grace_period_days", "5").See("access ends as Jun 6 begins").Inspect("policy")
	b.Click("[name=blanket_delinquency]").Press("Preview the change").See("Losing access today: 1 unit").Inspect("policy-preview")
	b.Visit("/").Press("Settings").Press("Hardware").See("Gates and doors").Inspect("hardware")
	b.Press("Locks").See("900001").Inspect("locks")
}
