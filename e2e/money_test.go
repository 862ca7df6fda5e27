package e2e

import (
	"encoding/csv"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"hasp/internal/base/money"
	"hasp/internal/domain/access"
	"hasp/internal/manage/billing"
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
	o.Get(form.URL.Path+"?once=x&first_name=Al&move_in_date=2026-06-15&rent=84&period=monthly&bill_on_first=true").Says("$44.80", "$84.00, on 1 Jul 2026")
	form.Submit("Move in", "first_name", "Al", "last_name", "Sample", "rent", "84", "bill_on_first", "true", "paid", "44.80").Says("A1 is now permitted")
	o.Get(o.unit("A2").Follow("Move in").URL.Path + "?once=x&first_name=al&last_name=sample").Says("already on file")

	o.pass(20)
	o.Get("/money").Says("Late fees $0.00")
	o.pass(1)
	o.Get("/money").Says("Late fees $8.40", "Closing balance $92.40")
	o.unit("A1").Submit("Waive")
	o.pass(1)
	o.Get("/money").Says("Late fees $0.00").Follow("Change rents").Submit("Change rents", "by", "5%", "from", "2026-09-01").Says("Changed the rent of 1 unit")
	o.unit("A1").Says("1 Sep 2026 $88.20 a month")
}

func TestStartingRentsTogether(t *testing.T) {
	o := openOffice(t)
	o.preview("Unit,Tenant,Size,Rent,Move In,Paid Thru\nA1,Al Sample,10 X 10,lots,2026-01-31,2026-06-29\nA2,,5x5,,,\n").Submit("Import 2 units")
	o.Get("/units?size=10x10").Within("#unit-list").Says("A1", "10×10").Lacks("A2")
	o.Get("/attention").Says("1 rented unit will not be charged rent").Follow("Start rents").Submit("Start rents", "rent", "70")
	o.Get("/attention").Lacks("will not be charged rent")
	o.pass(16)
	o.unit("A1").Says("Next charge 31 Jul 2026")
}
