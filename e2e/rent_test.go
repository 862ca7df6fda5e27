package e2e

import (
	"net/http"
	"testing"
	"time"

	"hasp/internal/base/money"
	"hasp/internal/domain/access"
	"hasp/internal/domain/fact"
	"hasp/internal/domain/rent"
	"hasp/internal/identity/permission"
	"hasp/internal/manage/billing"
	"hasp/internal/manage/unit"
)

func init() {
	guard(routes{"/units/{unit}/ledger": everyRole, "/units/selection": everyRole, "/coming-up": everyRole}, fixtures{
		"entry": func(w *world) string {
			moveIn := unit.MoveIn("", fact.Details{FirstName: fact.Set("Wren")}, fact.Update{})
			terms := rent.Terms{Rent: money.MustParse("84"), Period: rent.Monthly}
			_, err := w.Units.Do(w.T.Context(), w.admin, w.param("unit"), billing.WithRent(moveIn, billing.FirstRent{Terms: terms, Paid: terms.Rent}), unit.Seen{})
			w.Must(err)
			return "3"
		},
	})
}

// openRentedOffice has three units, and a tenant in B204 who has paid 84 a month through 14 July.
func openRentedOffice(t *testing.T) office {
	o := openOffice(t)
	o.Get("/units").Follow("Add units").Submit("Add", "name", "B204", "through", "B206")
	o.unit("B204").Follow("Move in").Submit("Move in", "first_name", "Ines", "last_name", "Varga", "phone", "(202) 555-0143", "rent", "$84", "paid", "84").
		Says("B204 is now permitted").Within("#rent").Says("$84.00 a month", "Next charge Jul 15, 2026")
	return o
}

// pass lets some days go by, and signs in afresh.
func (o *office) pass(days int) {
	o.site.Advance(time.Duration(days) * 24 * time.Hour)
	o.Client = o.site.As(o.company, permission.Manager)
}

func TestRentFromTheCallListToABouncedCheque(t *testing.T) {
	o := openRentedOffice(t)
	o.unit("B204").Within("#next-change").Says("Jul 15, 2026, 12:00 am CDT", "Behind on this unit")
	o.Get("/coming-up").Says("Nobody is about to lose access")
	o.pass(26)
	o.Get("/coming-up").Says("B204 loses access on Wednesday unless $84.00 is paid", "Ines Varga", "(202) 555-0143", "Wednesday, Jul 15: 1 losing access")
	o.Get("/coming-up?day=2026-07-16").Says("Only Thursday, Jul 16").Lacks("B204")
	o.Get("/coming-up?day=soon").Expect(http.StatusUnprocessableEntity)
	o.pass(4)
	o.Get("/coming-up?list=changed").Within("#coming-up").Says("B204", "Behind on this unit", "as rent fell due")

	pay := o.unit("B204").Says("$84.00 is", "All of it must be paid").Follow("Record a payment").Says("This restores access to B204")
	pay.Submit("Record payment", "amount", "lots").Rejects("amount", "lots")
	o.Get(pay.URL.Path+"?once=x&amount=83.60").Says("This does not restore access", "Only $0.40 holds the paid-through date at Jul 14, 2026")
	pay.Submit("Record payment", "amount", "84", "note", "Cheque 1042").Says("B204 is now permitted")
	o.site.Clock.Advance(time.Minute) // too late to be taken for a double click
	pay.Submit("Record payment", "amount", "84", "note", "Cheque 1042").Says("recorded, once")

	ledger := o.unit("B204").Follow("The whole ledger (5)")
	ledger.Within(`tr:contains("Cheque 1042")`).Follow("Reverse").Says("This takes access to 1 unit away").Submit("Reverse", "note", "Returned unpaid")
	o.expect("B204", access.Delinquent)
	o.Get(ledger.URL.Path).Says("Reversal of entry 5", "Returned unpaid").Within("#entry-5").Says("Reversed")
}

func TestStartingChangingAndStoppingARent(t *testing.T) {
	o := openRentedOffice(t)
	o.unit("B204").Follow("Change rent").Submit("Change rent", "rent", "0").Rejects("rent", "above zero").
		Submit("Change rent", "rent", "25", "period", "weekly").Says("$84.00 a month → $25.00 a week")
	o.unit("B204").Follow("Stop rent").Submit("Stop rent").Says("No rent is being charged")
	o.unit("B204").Follow("Add a charge").Submit("Add charge", "amount", "12").Within("#facts").Says("$12.00")
	o.unit("B204").Follow("Give a credit").Submit("Give credit", "amount", "12").Within("#facts").Says("$0.00")

	o.unit("B204").Follow("Start rent").Submit("Start rent", "rent", "90", "paid_through_date", "2026-04-30").
		Says("This charges 2 periods now", "This takes access to 1 unit away").Submit("Start rent").Within("#facts").Says("$180.00")
}

func TestATransferAndItsUndoing(t *testing.T) {
	o := openRentedOffice(t)
	o.unit("B204").Follow("Transfer to another unit").Submit("Transfer", "to", "B204").Rejects("to", "B204 is rented").
		Submit("Transfer", "to", "b205", "rent", "99").Says("B204 stays theirs through Jun 17, 2026").Within("#rent").Says("$99.00 a month", "Jul 15, 2026")
	o.expect("B204", access.Active)
	o.pass(3)
	o.expect("B204", access.Vacant)
	o.unit("B204").Says("Ines Varga moved out on Jun 18").Follow("Undo move-out").Says("Ines Varga").Submit("Undo move-out")
	o.expect("B204", access.Active)
}

func TestStaffMayOnlyReEvaluateASelection(t *testing.T) {
	o := openRentedOffice(t)
	ulid := o.unit("B204").Find(".page-header").AttrOr("data-unit", "")
	staff := o.site.As(o.company, permission.Staff)
	staff.Get("/units").Within("#selection").Says("Re-evaluate").Lacks("auction")
	staff.Post("/units/selection", "do", "auction", "unit", ulid).Expect(http.StatusForbidden)
	staff.Get("/units/selection?do=re-evaluate&unit=" + ulid).Says("This changes none of them").Submit("Re-evaluate").Says("0 of 1 unit changed")
	o.site.As(o.site.Company("Rival Storage"), permission.Admin).Post("/units/selection", "do", "auction", "unit", ulid).Expect(http.StatusNotFound)
	o.expect("B204", access.Active)
}

func TestRentAndMovesInABrowser(t *testing.T) {
	o := openRentedOffice(t)
	o.pass(26)
	b := o.Browser().Visit("/coming-up").See("loses access on Wednesday").Inspect("coming-up")
	o.site.Advance(4 * 24 * time.Hour)
	b.Visit("/units").Press("B204").Press("Record payment").See("This restores access to B204")
	b.Type("amount", "83.60").See("Only $0.40 holds").Inspect("rent-payment")
	b.Type("amount", "84").See("This restores access to B204").Press("Record payment").See("B204 is now permitted")
	b.Press("The whole ledger (5)").See("Ledger of B204").Inspect("rent-ledger")

	b.Visit("/units").Click("[form=selection]").Press("Select this page").Inspect("unit-selection")
	b.Press("Mark unrentable").See("Mark unrentable: 3 units").See("This takes access to 1 unit away").Inspect("unit-selection-preview")
	b.Press("Mark unrentable").See("3 of 3 units changed").Wait(`!document.querySelector("[form=selection]:checked")`)
	o.expect("B206", access.Unrentable)
}
