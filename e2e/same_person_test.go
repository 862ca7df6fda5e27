package e2e

import (
	"net/http"
	"testing"

	"github.com/xuri/excelize/v2"

	"hasp/internal/apply"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
)

func TestAnImportAsksWhoIsWho(t *testing.T) {
	o := openOffice(t)
	const headings = "Unit,Tenant,Phone,Move In"
	o.load(headings+",Balance,Lockout\nA1,Edward Sample,,3/14/2024,120,yes\nA2,Bo Fixture,202-555-0144,3/15/2024,0,no\n"+
		"A3,Cy Placeholder,202-555-0145,3/16/2024,40,no\nA4,Di Example,202-555-0146,3/17/2024,0,no\n", 4)
	preview := o.preview(headings + "\nA1,Ted Sample,,3/14/2024\nA2,Flo Standin,202-555-0148,6/1/2026\nA3,Al Specimen,,3/16/2024\nA4,Di Fixture,202-555-0146,3/17/2024\n")
	preview.Says("Replace the tenant in 3 units").Within(`form tr:contains("A1")`).Says("Unsure", "Edward Sample", "Ted Sample", "$120.00 owing and the lockout flag")
	preview.Within(`form tr:contains("A4")`).Says("New name")
	o.Browser().Visit(preview.URL.Path).Inspect("import-who-is-who").Press("All 2 unsure are the same").See("Replace the tenant in 1 unit")

	// An answer that the preview has not shown the effect of imports nothing yet.
	again := o.Get(preview.URL.Path).Submit("Import 4 units", "same:A3", "false", "replace_tenants", "true").Says("Replace the tenant in 2 units")
	o.await(again.Submit("Import 4 units", "replace_tenants", "true")).Says("Imported 4 units")
	list := o.Get("/units")
	list.Within(`tr:contains("A1")`).Says("Ted Sample", "$120.00")
	list.Within(`tr:contains("A3")`).Says("Al Specimen").Lacks("$40.00")
}

func TestAWorkbookWithATabForEachWeekIsAskedAboutEveryTime(t *testing.T) {
	o := openOffice(t)
	book := excelize.NewFile()
	withWeek := func(week, tenant string) string {
		_, err := book.NewSheet(week)
		o.site.Must(err)
		o.site.Must(book.SetSheetRow(week, "A1", &[]string{"Unit", "Tenant"}))
		o.site.Must(book.SetSheetRow(week, "A2", &[]string{"A1", tenant}))
		content, err := book.WriteToBuffer()
		o.site.Must(err)
		return content.String()
	}
	withWeek("Week 1", "Ada Sample")
	preview := o.preview(withWeek("Week 2", "Bo Fixture")).Says("Week 1 and Week 2 each list units").
		Submit("Preview the import", "sheet", "Week 2").Submit("Preview the import").Says("Bo Fixture")
	o.await(preview.Submit("Import 1 unit")).Says("Imported 1 unit")
	o.preview(withWeek("Week 3", "Cy Placeholder")).Says("Say which one").Submit("Preview the import", "sheet", "Week 1").Says("Ada Sample")
}

func TestAPushThatMayBeSomeoneElseNeedsAttention(t *testing.T) {
	t.Parallel()
	h := openHelpdesk(t)
	debt := h.owing(150, 34)
	debt.MoveIn = fact.Set(h.day(-400))
	path := "/units/" + h.let("A1", newcomer("Ana Ruiz", ""), debt).After.ULID
	pushed := newcomer("Bea Vega", "+12025550143")
	pushed.ExternalID = "t-7"
	h.run(apply.Batch{Source: domain.Source{Type: domain.Push}, Changes: []apply.Change{{
		ExternalID: "u-1", Name: fact.Set("A1"), Listed: fact.Set(true), Tenant: fact.Set(pushed), Update: fact.Update{MoveIn: debt.MoveIn},
	}}})
	h.support.Get(path).Within("#verdict").Says("delinquent")
	h.support.Get(path).Within("#doubt").Says("may be a new tenant", "Bea Vega", "Ana Ruiz", "$150.00 owing").Lacks("Say who it is")
	h.manager.Browser().Visit(path).Inspect("unit-in-doubt").Press("Say who it is").See("Who rents A1?").Inspect("same-person")

	form := h.manager.Get("/attention").Says("A1 may have a new tenant", "Ana Ruiz").Follow("Say who it is").Says("$150.00 owing")
	form.Submit("Save").Rejects("same", "Choose one").Submit("Save", "same", "false")
	h.support.Get(path).Says("Bea Vega").Lacks("may be a new tenant").Within("#verdict").Says("active").Lacks("delinquent")
	h.manager.Get("/attention").Lacks("may have a new tenant")
	h.manager.Post(path+"/same-person", "same", "true").Expect(http.StatusConflict)
	h.support.Get("/activity").Says("the tenant of A1 is someone new")
}
