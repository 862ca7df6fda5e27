package e2e

import (
	"encoding/csv"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/xuri/excelize/v2"

	"hasp/internal/base/money"
	"hasp/internal/domain/access"
	"hasp/internal/identity/permission"
	"hasp/internal/manage/billing"
	"hasp/views/books"
)

func init() {
	const at = "/locations/{location}"
	guard(routes{
		"/money": everyRole, "/money/export": everyRole, at + "/deposits/{deposit}": everyRole, at + "/deposits/{deposit}/reverse": managers,
		at + "/payments": managers, at + "/payments/check": managers, at + "/late-fee": managers, at + "/rents/...": managers,
	}, fixtures{
		"deposit": func(w *world) string {
			w.param("entry")
			units, err := w.Billing.Rented(w.T.Context(), w.admin, w.location)
			w.Must(err)
			taken, err := w.Billing.Take(w.T.Context(), w.admin, w.location.ULID, "", []billing.Row{{Who: units[0].Name, Amount: "5"}})
			w.Must(err)
			return taken.Deposit.ULID
		},
	})
}

func TestTheFirstOfTheMonthInABrowser(t *testing.T) {
	const tenants, cheques, bounced = 270, 60, 7
	rentOf := func(n int) int64 { return int64(6000 + n%7*1550) }
	dollars := func(cents int64) string { return money.CurrencyOf("US").Format(money.FromCents(cents)) }
	roll := "Unit,Tenant,Size,Monthly Rent,Balance,Paid Thru\n"
	var arrears, charged, paid int64
	var keys []string
	for n := 1; n <= tenants; n++ {
		owes, through := int64(0), "2026-06-30"
		if n%10 == 0 {
			owes, through = rentOf(n), "2026-05-31"
		}
		roll += fmt.Sprintf("U%d,Pat Sample%c%c,10 x %d,%s,%s,%s\n", n, 'a'+n/26, 'a'+n%26, 5+n%2*5, money.FromCents(rentOf(n)), money.FromCents(owes), through)
		arrears, charged = arrears+owes, charged+rentOf(n)
		if n <= cheques {
			paid, keys = paid+owes+rentOf(n), append(keys, fmt.Sprintf("u%d\r\r%d\r", n, n))
		}
	}
	path := filepath.Join(t.TempDir(), "roll.csv")
	o := openOffice(t)
	o.site.Must(os.WriteFile(path, []byte(roll), 0o600))
	b := o.Browser().Visit("/units").Press("Import").See("Your spreadsheet").Do(chromedp.SetUploadFiles("[type=file]", []string{path})).Press("Upload")
	b.Press("Preview the import").See("The file gives a rent for 270 units").Press("Charge these rents").See("The file's rents will be charged")
	b.Press("Import 270 units").See("Imported 270 units")

	o.pass(17)
	b = o.Browser().Visit("/money").Press("Take payments").Wait(`document.activeElement.name === "who"`)
	for _, cheque := range keys {
		b.Do(chromedp.KeyEvent(cheque))
	}
	b.See("60 payments · " + dollars(paid) + " · restores access to 60 units").Inspect("take-payments")
	b.Do(chromedp.KeyEvent(kb.Enter, chromedp.KeyModifiers(kb.ModifierCtrl))).See("Recorded 60 payments").See("Check 60").Inspect("deposit-slip")
	o.expect("U7", access.Active)
	b.Click(fmt.Sprintf("#payment-%d a", bounced)).See("Reverse this payment?").Press("Reverse").See("The payment is reversed")
	o.expect("U7", access.Delinquent)

	closing := arrears + charged - paid + rentOf(bounced)
	b.Visit("/money").See("Opening balance " + dollars(arrears)).See("Rent " + dollars(charged)).See("Payments: check " + dollars(-paid)).
		See("Payments reversed " + dollars(rentOf(bounced))).See("Closing balance " + dollars(closing)).See("Total " + dollars(closing)).Inspect("money")

	rows, err := csv.NewReader(strings.NewReader(o.Get("/money/export?of=entries&from=2026-01-01").Body)).ReadAll()
	o.site.Must(err)
	var sum money.Amount
	for _, row := range rows[1:] {
		sum = sum.Add(money.MustParse(row[5]))
	}
	if sum.Cents() != closing {
		t.Errorf("the entries add up to %s, want %s", sum, dollars(closing))
	}
}

func TestTheGridSavesWholeAndOnce(t *testing.T) {
	o := openRentedOffice(t)
	o.pass(31)
	grid := o.Get("/money").Follow("Take payments").URL.Path
	send := func(amount string) []string {
		return []string{"token", "t", "who", "varga", "amount", "80", "reference", "1042", "who", "b204", "amount", amount}
	}
	o.Post(grid, send("lots")...).Expect(http.StatusUnprocessableEntity).Says("Nothing was saved").Within("#note-1").Says("lots")
	o.expect("B204", access.Delinquent)
	o.Post(grid, send("4")...).Says("Recorded 2 payments", "$84.00")
	o.Post(grid, send("4")...).Says("recorded, once")
	o.Post(grid, send("5")...).Expect(http.StatusConflict)
	o.Get("/money").Says("Closing balance $0.00")
}

func TestAProratedMoveInALateFeeAndARise(t *testing.T) {
	o := openOffice(t)
	o.Get("/units").Follow("Add units").Submit("Add", "name", "A1", "through", "A2")
	o.Get("/money").Follow("Late fee").Says("Local law may cap").Submit("Save", "flat", "5", "percent", "10%")
	form := o.unit("A1").Follow("Move in")
	o.Get(form.URL.Path+"?once=x&first_name=Al&move_in_date=2026-06-15&rent=84&period=monthly&bill_on_first=true").Says("$44.80", "$84.00, on Jul 1, 2026")
	form.Submit("Move in", "first_name", "Al", "last_name", "Sample", "rent", "84", "bill_on_first", "true", "paid", "44.80").Says("A1 is now permitted")
	o.Get(o.unit("A2").Follow("Move in").URL.Path + "?once=x&first_name=al&last_name=sample").Says("already on file")

	o.pass(20)
	o.Get("/money").Says("Late fees $0.00")
	o.pass(1)
	o.Get("/money").Says("Late fees $8.40", "Closing balance $92.40")
	o.unit("A1").Submit("Waive")
	o.pass(1)
	o.Get("/money").Says("Late fees $0.00").Follow("Change rents").Submit("Change rents", "by", "5%", "from", "2026-09-01").Says("Changed the rent of 1 unit")
	o.unit("A1").Says("Sep 1, 2026 $88.20 a month")
}

func TestStartingRentsTogether(t *testing.T) {
	o := openOffice(t)
	o.preview("Unit,Tenant,Size,Rent,Move In,Paid Thru\nA1,Al Sample,10 X 10,lots,2026-01-31,2026-06-29\nA2,,5x5,,,\n").Submit("Import 2 units")
	o.Get("/units?size=10x10").Within("#unit-list").Says("A1", "10×10").Lacks("A2")
	o.Get("/").Follow("Start rents").Submit("Start rents", "rent", "70").Within("nav .daily").Says("Money")
	o.unit("A2").Follow("Move in").Submit("Move in", "first_name", "Bo")
	o.Get("/attention").Says("1 rented unit will not be charged rent").Follow("Start rents").Submit("Start rents", "rent", "40")
	o.Get("/attention").Lacks("will not be charged rent")
	o.pass(16)
	o.unit("A1").Says("Next charge Jul 31, 2026")
}

func TestASiteThatChargesNoRentSeesNoneOfIt(t *testing.T) {
	o := openOffice(t)
	o.load("Unit,Tenant,Phone,Balance,Paid Thru\nA1,Al Sample,202-555-0141,80,2026-04-30\nA2,Bo Fixture,202-555-0142,0,2026-06-30\n", 2)
	o.Get("/attention").Says("Nothing here").Within("nav .daily").Lacks("Money", "Outbox")
	o.Get("/units").Lacks("Change rent")
	o.unit("A1").Lacks("No rent is being charged", "ledger").Follow("Record payment").Submit("Record payment", "amount", "5")
	o.Get("/attention").Says("Nothing here").Within("nav .daily").Says("Money")

	o.site.Location(o.company, "Quay Street")
	o.Get("/").Within("nav .daily").Says("Money")
	o.Get("/").Follow("Quay Street").Within("nav .daily").Lacks("Money")
}

func TestTheReportPagesItsDebtorsAndExportsThemAll(t *testing.T) {
	const debtors = books.DebtorsPerPage + 3
	roll := "Unit,Tenant,Balance,Paid Thru\n"
	for n := 1; n <= debtors; n++ {
		roll += fmt.Sprintf("U%d,Pat Sample%c,%d,2026-04-30\n", n, 'a'+n, 100-n)
	}
	o := openOffice(t)
	o.load(roll, debtors)
	last := o.Get("/money").Within("#debtors").Says("1–20 of 23").Follow("Next")
	if got := last.Texts("#debtors tbody th"); !slices.Equal(got, []string{"U21", "U22", "U23"}) {
		t.Errorf("the second page lists %v", got)
	}

	book, err := excelize.OpenReader(strings.NewReader(last.Follow("Report, for Excel").Body), excelize.Options{RawCellValue: true})
	o.site.Must(err)
	rows, err := book.GetRows(book.GetSheetName(0))
	o.site.Must(err)
	for _, want := range [][]string{
		{"Wharf Street", "2026-06-01 to 2026-06-15", "Closing balance", "2024"},
		{"Wharf Street", "Ageing", "Under 30 days", "0"},
		{"Wharf Street", "Ageing", "30 to 59 days", "2024"},
		{"Wharf Street", "Who owes", "30 to 59 days", "99", "U1", "Pat Sampleb"},
		{"Wharf Street", "Who owes", "30 to 59 days", "77", "U23", "Pat Samplex"},
	} {
		if !slices.ContainsFunc(rows, func(row []string) bool { return slices.Equal(row, want) }) {
			t.Errorf("no row is %q: %q", want, rows)
		}
	}
}

func TestAFormerTenantsPaymentSaysHowItCame(t *testing.T) {
	o := openRentedOffice(t)
	o.pass(31)
	o.unit("B204").Follow("Move out").Submit("Move out")
	form := o.unit("B204").Follow("Their ledger").Follow("Record payment")
	form.Submit("Record payment", "received_on", "2031-01-01").Rejects("received_on", "Give today")
	form.Submit("Record payment", "amount", "85").Rejects("amount", "now $84.00")
	form.Submit("Record payment", "method", "cheque", "reference", "1042").Within("#ledger").Says("Check 1042")
	o.Get("/money").Says("Payments: check " + money.CurrencyOf("US").Format(money.MustParse("-84")))
}

func TestAPaymentIsTakenOnTheTenantsPage(t *testing.T) {
	o := openRentedOffice(t)
	o.unit("B204").Follow("Ines Varga").Lacks("Record a payment on")
	o.pass(40)
	tenant := o.unit("B204").Follow("Ines Varga")
	o.site.As(o.company, permission.Staff).Get(tenant.URL.Path).Says("overdue").Lacks("Record a payment on")
	tenant.Follow("Record a payment on B204").Submit("Record payment").Says("B204 is now permitted").Lacks("Record a payment on")
}

func TestAFormerTenantsPaymentIsNotTakenAtTwoDesksUnawares(t *testing.T) {
	o := openRentedOffice(t)
	o.pass(31)
	o.unit("B204").Follow("Move out").Submit("Move out")
	ledger := o.unit("B204").Follow("Their ledger")
	first, second := ledger.Follow("Record payment"), ledger.Follow("Record payment")
	first.Submit("Record payment", "amount", "20").Says("The balance is now $64.00")
	second.Submit("Record payment", "amount", "20").Expect(http.StatusConflict).Says("changed while this page was open ($64.00 is now left owing)").
		Submit("Record payment").Says("The balance is now $44.00")
}
