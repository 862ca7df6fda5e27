package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"hasp/e2e/harness"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/source/spreadsheet/importer"
	"hasp/internal/source/spreadsheet/sheet"
	"hasp/internal/store"
)

func init() {
	guard(routes{
		"/locations/{location}/import":          managers,
		"/locations/{location}/import/template": managers,
		"/imports/...":                          managers,
		"/units/export":                         everyRole,
	}, fixtures{
		"upload": func(w *world) string {
			ulid, err := w.Imports.Upload(w.T.Context(), w.admin, w.location, "roll.csv", []byte("Unit\nA1\n"))
			w.Must(err)
			return ulid
		},
	})
}

const (
	mayRoll = `Unit,Tenant,Phone,Balance,Paid Thru,Status
A1,Ada Sample,202-555-0143,0,6/30/2026,Current
A2,Bo Fixture,202-555-0144,0,6/30/2026,Current
A3,Cy Placeholder,202-555-0145,120,4/30/2026,Overlocked
A4,Di Example,202-555-0146,0,6/30/2026,Current
`
	juneRoll = `Wharf Street rent roll,,,,,,,,
Space,Customer,Cell,Size,Moved In,Rent Due,Fees Due,Paid Thru,Standing
A1,Ada Sample,202-555-0143,10x10,,$0.00,,7/1/2026,Current
A2,Bo Fixture,202-555-0144,5x10,,$95.00,$20.00,6/1/2026,On hold
A3,Cy Placeholder,202-555-0145,10x10,,$0.00,,7/1/2026,Current
A4,Ed Specimen,555-01,10x20,6/2/2026,$0.00,,7/1/2026,Current
A5,Flo Standin,202-555-0148,5x5,6/9/2026,$0.00,,7/1/2026,Current
A6,,,5x5,,,,,Damaged
Total,,,,,$95.00,$20.00,,
`
)

// office is a manager at a location with a gate.
type office struct {
	*harness.Client
	site    *harness.Site
	company domain.Company
}

func openOffice(t *testing.T) office {
	o := idleOffice(t)
	o.site.StartWorkers()
	return o
}

// idleOffice has nothing working its jobs yet.
func idleOffice(t *testing.T) office {
	t.Parallel()
	site := harness.Start(t)
	company := site.Company("Harbor Storage")
	site.Location(company, "Wharf Street")
	return office{site.As(company, permission.Manager), site, company}
}

func (o office) upload(content string) *harness.Page {
	return o.Get("/units").Within(".page-header").Follow("Import").Upload("Upload", harness.File{Field: "file", Name: "roll.csv", Content: []byte(content)})
}

func (o office) preview(content string) *harness.Page {
	return o.upload(content).Submit("Preview the import")
}

func (o office) load(content string, units int) {
	o.await(o.preview(content).Submit(fmt.Sprintf("Import %d units", units))).Says(fmt.Sprintf("Imported %d units", units))
}

// await follows an import's progress as a browser does.
func (o office) await(page *harness.Page) *harness.Page {
	for page.Header.Get("Refresh") != "" {
		page = o.Get(page.URL.Path)
	}
	return page
}

// juneColumns maps what juneRoll's headings do not say, and goes on to its preview.
func (o office) juneColumns() *harness.Page {
	return o.upload(juneRoll).Says("will be summed", "$95.00").
		Submit("Preview the import", "column_5", "balance_due", "column_6", "balance_due", "column_8", "status").
		Says("Choose a meaning for 1 status word").
		Submit("Preview the import", "status:On hold", "lockout")
}

func TestAManagerImportsARentRoll(t *testing.T) {
	o := openOffice(t)
	o.load(mayRoll, 4)

	o.juneColumns()
	preview := o.preview(juneRoll). // uploaded again, it keeps the corrections
					Says("Bo Fixture (A2) and Di Example (A4) will lose access", "month first", "could not be read as a phone")
	o.Get(preview.URL.Path+"?show=changed").Within(`tr:contains("A2")`).Says("$115.00", "Overlocked")
	o.Get(preview.URL.Path + "?show=skipped").Says("A total.")
	refused := o.await(preview.Submit("Import 6 units")).Expect(http.StatusConflict).Says("change of tenant in 1 unit was not confirmed")
	o.Get("/units").Lacks("Ed Specimen")

	done := o.await(refused.Submit("Import 6 units", "replace_tenants", "true")).Says("Imported 6 units", "2 new, 4 changed")
	done.Follow("See the units").Within(`tr:contains("A2")`).Says("$115.00", "pms_lockout")
	o.await(refused.Submit("Import 6 units", "replace_tenants", "true")).Says("2 new, 4 changed")

	recorded := contentsOf(o.site)
	if entries, runs := strings.Count(recorded["activity"], "Imported 6 units from roll.csv"), strings.Count(recorded["pms_sync_runs"], "Import"); entries != 1 || runs != 2 {
		t.Errorf("June has %d activity entries, and the two months %d sync runs", entries, runs)
	}
	o.preview(juneRoll).Says("Nothing would change") // so the mapping was remembered
}

func TestAPreviewThatWentStaleIsShownAgain(t *testing.T) {
	o := openOffice(t)
	o.load(mayRoll, 4)
	stale := o.preview(mayRoll).Says("Nothing would change")
	o.load("Unit,Status,Balance\nA3,Current,0\nA4,Current,0\n", 2)
	fresh := o.await(stale.Submit("Import 4 units")).Expect(http.StatusConflict).Says("something changed", "Cy Placeholder (A3) will lose access")
	o.await(fresh.Submit("Import 4 units")).Says("Imported 4 units")
}

func TestFilesThatCannotBeImportedSayWhy(t *testing.T) {
	o := openOffice(t)
	o.upload("%PDF-1.7").Says("This file is a PDF")
	o.upload(strings.Repeat("x", sheet.MaxBytes+1)).Expect(http.StatusRequestEntityTooLarge).Says("20 MB")
	o.upload(strings.Repeat("x", 2*sheet.MaxBytes)).Expect(http.StatusRequestEntityTooLarge).Says("20 MB", "Your spreadsheet")
	o.preview("Thing,Tenant,Balance\nA1,Ada,0\n").Says("No column was recognised as the unit name")

	problems := o.preview("Unit,Paid Thru,Balance\nA1,2/30/2026,0\nA2,,lots\n").Says("2 problems").Lacks("Import 2 units")
	problems.Within(`tr:contains("Row 2")`).Says("Paid Thru", "2/30/2026")
	problems.Submit("Use another file").Says("Your spreadsheet")
	o.Get(problems.URL.Path).Expect(http.StatusNotFound)
}

func TestTheTemplateImportsOnceFilledIn(t *testing.T) {
	o := openOffice(t)
	template := o.Get("/units").Follow("Import a rent roll").Follow("CSV template").Body
	o.load(template+"A1,,Ada Sample\nA2\n", 2)
	o.Get("/units").Within(`tr:contains("A1")`).Says("Ada Sample", "Permitted")
}

func TestTheListExportsWithItsFilters(t *testing.T) {
	o := openOffice(t)
	o.load(mayRoll, 4)
	list := o.site.As(o.company, permission.Staff).Get("/units?state=tenant_permitted&sort=-name").Lacks("Import")
	for label, format := range map[string]sheet.Format{"CSV file": sheet.CSV, "Excel workbook": sheet.XLSX} {
		download := list.Follow(label)
		file, err := sheet.Parse([]byte(download.Body))
		o.site.Must(err)
		var names []string
		for _, row := range file.Tables[0].Rows {
			names = append(names, row.At(0).Text)
		}
		if want := []string{"unit", "A4", "A2", "A1"}; !slices.Equal(names, want) {
			t.Errorf("%s lists %v, want %v", label, names, want)
		}
		if got := download.Header.Get("Content-Disposition"); got != "attachment; filename=wharf-street-units-2026-06-15."+string(format) {
			t.Errorf("%s is sent as %s", label, got)
		}
	}
	o.Get("/units/export?format=pdf").Says("use csv or xlsx")
}

// holdWrites keeps any import waiting until release is called.
func (o office) holdWrites() (release func()) {
	held, released, done := make(chan struct{}), make(chan struct{}), make(chan error)
	go func() {
		done <- o.site.DB.WriteBulk(o.site.T.Context(), func(tx *store.Tx) error {
			locations, err := tx.Locations(domain.Everything, domain.Page{})
			if err == nil {
				err = tx.LockLocation(locations[0].ID)
			}
			close(held)
			<-released
			return err
		})
	}()
	<-held
	return func() {
		close(released)
		o.site.Must(<-done)
	}
}

func TestALongImportShowsProgress(t *testing.T) {
	o := idleOffice(t)
	progress := o.preview(mayRoll).Submit("Import 4 units")
	o.site.StartWorkers()
	o.await(progress.Says("The import carries on", "of 3")).Says("Imported 4 units")
}

func TestImportInABrowser(t *testing.T) {
	o := idleOffice(t)
	b, operator := o.Browser(), permission.CommandLine(o.company.ID)
	at, err := o.site.Locations.FindLocation(t.Context(), operator.Scope, "")
	o.site.Must(err)
	_, err = o.site.Imports.Import(t.Context(), operator, importer.Request{Location: at, Content: []byte(mayRoll)}, importer.Confirmation{})
	o.site.Must(err)
	path := filepath.Join(t.TempDir(), "June rent roll.csv")
	o.site.Must(os.WriteFile(path, []byte(juneRoll), 0o600))

	b.Visit(o.preview("Unit,Paid Thru,Balance\nA1,2/30/2026,0\nA2,,lots\n").URL.Path).Inspect("import-problems")
	b.Visit("/units").Press("Import").See("Your spreadsheet").Inspect("import-upload")
	b.Do(chromedp.SetUploadFiles("[type=file]", []string{path})).Press("Upload").See("Read as")
	b.Set("column_5", "balance_due").Set("column_6", "balance_due").Set("column_8", "status").Press("Preview the import")
	b.See("Status words").Inspect("import-columns").Set("status:On hold", "lockout").Press("Preview the import")
	b.See("will lose access").Click(`.tabs a[href*="changed"]`).See("$115.00").Inspect("import-preview")
	b.Click("[name=replace_tenants]").Press("Import 6 units").See("Step 1 of 3")
	o.site.StartWorkers()
	b.See("Imported 6 units").Inspect("import-done")
}
