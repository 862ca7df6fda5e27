package e2e

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"hasp/internal/base/money"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/domain/fact"
	"hasp/internal/domain/rent"
	"hasp/internal/manage/billing"
	"hasp/internal/manage/unit"
	"hasp/internal/store"
)

func init() {
	guard(routes{"/tenancies/{tenancy}": everyRole, "/tenancies/{tenancy}/...": managers}, fixtures{
		"tenancy": func(w *world) string {
			h := helpdesk{Site: w.Site, company: w.company, place: w.location}
			u := h.let("F1", newcomer("Faye Gone", ""), fact.Update{}).After
			for _, action := range []unit.Action{billing.Record(billing.Entry{Kind: rent.Charge, Amount: money.MustParse("20")}), unit.MoveOut()} {
				_, err := w.Units.Do(w.T.Context(), w.admin, u.ULID, action, unit.Seen{})
				w.Must(err)
			}
			t, err := store.Reading(w.T.Context(), w.DB, func(tx *store.Tx) (domain.Tenancy, error) { return tx.LatestTenancy(u.ID) })
			w.Must(err)
			return t.ULID
		},
		"former_entry": func(*world) string { return "1" },
	})
}

func TestALockoutReturnsAfterAShortLetIn(t *testing.T) {
	o := openRentedOffice(t)
	o.unit("B204").Follow("Lock out").Submit("Set override", "note", "Court order")
	o.unit("B204").Follow("Let in").Says("One with no end replaces it").Submit("Set override", "note", "Fetching medicine").
		Says("B204 is now permitted", "Court order").Within("#next-change").Says("Jun 15, 2026, 2:00 pm CDT")
	o.site.Advance(time.Hour)
	o.expect("B204", access.SystemLockout)
	o.unit("B204").Within("#override").Says("Court order").Lacks("Fetching medicine")
}

func TestADeniedTenantIsNotTransferred(t *testing.T) {
	o := openRentedOffice(t)
	o.pass(31)
	o.unit("B204").Follow("Transfer to another unit").Submit("Transfer", "to", "B205").Expect(http.StatusConflict).Says("Settle that first")
	o.expect("B204", access.Delinquent)
	o.expect("B205", access.Vacant)
}

func TestTheOldUnitOfATransferShutsWithTheNew(t *testing.T) {
	o := openRentedOffice(t)
	o.unit("B204").Follow("Transfer to another unit").Submit("Transfer", "to", "B205", "last_day", "2026-08-01")
	o.pass(31)
	o.expect("B205", access.Delinquent)
	o.expect("B204", access.Blanket)
	o.unit("B204").Within("#script").Says("B205, which you are moving to")
}

func TestABouncedChequeTakesBackWhatItBought(t *testing.T) {
	for name, c := range map[string]struct {
		between func(office)
		unit    string
	}{
		"after the rent is stopped": {func(o office) { o.unit("B204").Follow("Stop rent").Submit("Stop rent") }, "B204"},
		"after a corrected balance": {func(o office) { o.unit("B204").Follow("Edit facts").Submit("Save", "balance_due", "5") }, "B204"},
		"after a transfer":          {func(o office) { o.unit("B204").Follow("Transfer to another unit").Submit("Transfer", "to", "B205") }, "B205"},
	} {
		t.Run(name, func(t *testing.T) {
			o := openRentedOffice(t)
			c.between(o)
			ledger := o.unit(c.unit).URL.Path + "/ledger"
			o.Get(ledger).Within(`tr:has(th:contains("Payment"))`).Follow("Reverse").Says("This takes access to").Submit("Reverse")
			o.expect(c.unit, access.Delinquent)
			o.Get(ledger).Says("Paid through Jun 14, 2026")
		})
	}
}

func TestAFormWarnsOfWhatAManagerMayNotMean(t *testing.T) {
	o := openRentedOffice(t)
	o.unit("B205").Follow("Mark unrentable").Submit("Mark unrentable")
	o.unit("B205").Follow("Move in").Submit("Move in", "first_name", "Otto", "rent", "50", "paid", "50").Says("Otto gets no key")
	o.unit("B205").Lacks("Otto")

	o.unit("B204").Follow("Edit facts").Submit("Save", "balance_due", "60", "paid_through_date", "").Says("the $60.00 owed on B204 will never lock it")
	o.unit("B204").Follow("Mark for auction").Submit("Mark for auction")
	o.unit("B204").Follow("Set an override").Says("B204 is in auction. This lets Ines Varga in").Submit("Set override", "note", "Photos").Says("B204 is now permitted")
	o.unit("B204").Follow("Archive").Says("The rent of B204, $84.00 a month, stops").Submit("Archive").Follow("Restore").Says("none is charged until you start it again")
	o.Get("/").Follow("Policy").Submit("Preview the change", "grace_period_days", "3000").Says("No debt locks anyone until it is 3,000 days old")
}

func TestATenantIsShownNothingOfTheOneBeforeOrAfter(t *testing.T) {
	t.Parallel()
	h := openHelpdesk(t)
	partner := partnerOf(h.Site, h.company)
	id := partner.Send("PATCH /units", `{"units": [{"crm_unit_id": "U1", "unit_name": "A1"}]}`).Is(200).At("data.results.0.unit_id")
	let := func(body string) string {
		h.Advance(time.Minute)
		partner.Send("PUT /units/"+id+"/tenancy", body).Is(200)
		return h.support.Get("/units/"+id).Find(`a[href^="/tenants/"]`).AttrOr("href", "")
	}
	first := let(`{"pms_tenant_id": "T1", "tenant": {"first_name": "Ada", "last_name": "Lovell"}, "move_in_date": "2026-01-05", "balance_due": 31.17}`)
	h.manager.Post("/units/"+id+"/override", "kind", "exempt", "note", "She is in hospital")
	second := let(`{"pms_tenant_id": "T2", "tenant": {"first_name": "Boris", "last_name": "Quill"}, "move_in_date": "2026-02-09", "balance_due": 412.93, "pms_lockout": true}`)

	for _, page := range []string{"", "/history", "/timeline?notes=true", "/past"} {
		h.support.Get(first+page).Lacks("Quill", "T2", "412.93", "Overlocked", "overlocked", "Feb 9")
		h.support.Get(second+page).Lacks("Lovell", "31.17", "hospital", "Jan 5", "Let in")
	}
	h.support.Get(first + "/history").Says("Moved out")
	h.support.Get(second + "/history").Says("Moved in")
	h.support.Get(first+"/timeline").Says("Ada Lovell lost the key to").Lacks("hospital").Submit("Show", "notes", "true").Says("She is in hospital")
}

func TestADebtOutlivesTheStay(t *testing.T) {
	o := openRentedOffice(t)
	o.unit("B204").Follow("Add a charge").Submit("Add charge", "amount", "215")
	o.unit("B204").Follow("Move out").Says("Ines Varga", "They owe $215.00").Submit("Move out")
	o.Get(o.unit("B204").URL.Path+"/ledger").Says("Former ledger of B204", "Charge", "$215.00")

	tenant := o.unit("B204").Follow("Ines Varga")
	ledger := tenant.Within("#former").Says("B204", "Moved out on Jun 15, 2026", "Owes $215.00").Follow("Ledger")
	ulid := strings.TrimPrefix(tenant.URL.Path, "/tenants/")
	o.unit("B205").Follow("Move in").Submit("Move in", "tenant", ulid).Says("Ines Varga still owes $215.00 from an earlier stay").Submit("Move in")
	o.expect("B205", access.Active)

	pay := ledger.Follow("Record payment")
	pay.Submit("Record payment", "amount", "300").Rejects("amount", "more than is left owing")
	for range 2 {
		o.site.Clock.Advance(time.Minute)
		pay.Submit("Record payment", "amount", "100", "note", "Cheque 77").Says("The balance is now $115.00")
	}
	o.Get(ledger.URL.Path).Within(`tr:contains("Cheque 77")`).Follow("Reverse").Submit("Reverse").Says("The balance is now $215.00").
		Follow("Write off").Submit("Write off").Says("The balance is now $0.00", "Written off")
	o.Get(tenant.URL.Path).Lacks("Owes")
	o.Get("/activity").Says("Wrote off $215.00 on the former tenancy of B204")
}

func TestUndoBringsTheSameTenancyBack(t *testing.T) {
	o := openRentedOffice(t)
	o.unit("B204").Follow("Transfer to another unit").Submit("Transfer", "to", "B205", "last_day", "2026-06-30")
	o.unit("B204").Follow("Lock out").Submit("Set override", "note", "Court order")
	before := o.unit("B204").Within("#override").Words()
	o.unit("B204").Follow("Move out").Submit("Move out")
	o.pass(0)
	o.unit("B204").Follow("Undo move-out").Submit("Undo move-out").Says("Their last day in this unit is Jun 30, 2026").Within("#override").Says(before)
}

func TestAResentFormChangesOnlyWhatWasChangedInIt(t *testing.T) {
	o := openRentedOffice(t)
	o.pass(31)
	form := o.unit("B204").Follow("Edit facts")
	o.unit("B204").Follow("Record payment").Submit("Record payment")
	form.Submit("Save", "pms_lock_exempt", "true").Expect(http.StatusConflict).Submit("Save").Says("Saved.")
	o.expect("B204", access.PMSExempt)
	o.Get(o.unit("B204").URL.Path+"/ledger").Says("Balance $0.00", "Paid through Aug 14, 2026")
}

func TestASecondMoveInDoesNotReplaceTheFirst(t *testing.T) {
	o := openRentedOffice(t)
	form := o.unit("B205").Follow("Move in")
	o.unit("B205").Follow("Move in").Submit("Move in", "first_name", "Otto")
	refused := form.Submit("Move in", "first_name", "Pia", "rent", "70", "paid", "70").Expect(http.StatusConflict).Says("already rented to Otto")
	if rent, paid := refused.Value("rent"), refused.Value("paid"); rent != "70" || paid != "70" {
		t.Errorf("the form came back with a rent of %q and a payment of %q", rent, paid)
	}
	refused.Submit("Move in").Expect(http.StatusConflict)
	o.Post(form.URL.Path, "first_name", "Pia").Expect(http.StatusConflict)
	o.unit("B205").Says("Otto").Lacks("Pia")
}

func TestRentFollowsAFutureMoveInDate(t *testing.T) {
	o := openRentedOffice(t)
	o.unit("B205").Follow("Move in").Submit("Move in", "first_name", "Otto", "move_in_date", "2026-07-01", "rent", "70").
		Within("#script").Says("your lease has not started", "on its first day $70.00 will be 1 day overdue", "you pay that in full")
	o.unit("B205").Follow("Edit facts").Submit("Save", "move_in_date", "2026-07-10").Within("#rent").Says("Next charge Jul 10, 2026")
}

func TestLosingOneOfTwoGatesIsALossOfAccess(t *testing.T) {
	o := openRentedOffice(t)
	form := o.Get("/").Follow("Hardware").Follow("Add a gate or door")
	zone := form.Find(`label:contains("Main") input`).AttrOr("value", "")
	form.Submit("Add", "name", "North gate", "serial", "N-1", "zones", zone).Says("Ines Varga gained the key to North gate")
	o.site.Advance(time.Hour)

	o.hardwareRow("Zones and gates", "North gate").Follow("Edit").Submit("Save", "zones", "").
		Says("This takes a key away from 1 tenant", "Ines Varga loses North gate").Submit("Save").
		Says("Ines Varga lost the key to North gate").Lacks("Nobody's access changed")
	o.Get("/activity").Follow("What changed").Says("Ines Varga lost the key to North gate")
	for _, path := range []string{o.unit("B204").URL.Path, o.unit("B204").Follow("Ines Varga").URL.Path} {
		o.Get(path + "/timeline").Says("Ines Varga lost the key to North gate")
		o.Get(path + "/past?at=2026-06-15T13:30").Within("#keys-then").Says("North gate")
		o.Get(path + "/past").Within("#keys-then").Lacks("North gate")
	}

	o.unit("B204").Follow("Pair a lock").Submit("Pair", "serial", "U-1").Says("Ines Varga gained the key to unit B204")
	o.Post(o.unit("B204").URL.Path + "/lock/remove").Says("Ines Varga lost the key to unit B204")
}

func TestTheCallerIsToldAllThatIsKnown(t *testing.T) {
	o := openRentedOffice(t)
	path := o.unit("B204").URL.Path
	o.pass(60) // 14 August, the last day of a period
	o.Post(path+"/charge", "amount", "30")
	o.Get(path).Within("#script").Says("$114.00 is owed, $84.00 of it 31 days overdue", "you pay at least $84.00, which opens it for one day only, Aug 14, 2026")

	o.Post(path + "/overlock")
	o.Post(path+"/payment", "amount", "114")
	o.Get(path).Within("#script").Says("the office's padlock is still on the door").Lacks("your own padlock")
	o.Get("/attention").Says("B204 is paid up, but its padlock is still on")

	o.hardwareRow("Zones and gates", "Main").Follow("Edit").Submit("Save", "access_start", "22:00", "access_end", "06:00")
	o.Get(path).Within("#script").Says("Main is closed now: its hours are 10:00 pm to 6:00 am")
}
