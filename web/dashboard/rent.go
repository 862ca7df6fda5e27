package dashboard

import (
	"cmp"
	"net/url"
	"strconv"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"hasp/internal/base/civil"
	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/domain/rent"
	"hasp/internal/explain"
	"hasp/internal/identity/permission"
	"hasp/internal/manage/billing"
	"hasp/internal/manage/unit"
	"hasp/internal/report/units"
	"hasp/views/ui"
	unitview "hasp/views/unit"
)

var recentEntries = domain.Page{Number: 1, Size: 4}

func (d *Dashboard) rentRoutes(r chi.Router) {
	manage := func(action string, h handler) { d.allowForm(r, "/units/{unit}/"+action, permission.Manage, h) }
	r.Get("/units/{unit}/ledger", d.allow(permission.Read, d.withUnit(d.showLedger)))
	for _, kind := range []rent.Kind{rent.Payment, rent.Charge, rent.Credit} {
		manage(string(kind), d.withUnit(func(v *visit, unit *units.Detail) error { return d.recordEntry(v, unit, kind) }))
	}
	manage("ledger/{entry}/reverse", d.withUnit(d.reverseEntry))
	manage("rent", d.withUnit(d.changeRent))
	manage("rent/start", d.withUnit(d.startRent))
	manage("rent/stop", d.confirm(billing.Stop(), unitview.Confirmation{
		Title: "Stop the rent of %s?", Submit: "Stop rent", Text: "No more is charged. The tenancy, its balance and its paid-through date stay as they are.",
	}, "The rent is stopped."))
}

func (d *Dashboard) showLedger(v *visit, unit *units.Detail) error {
	statement, err := d.Ledgers.Statement(v.ctx, v.actor, unit.ULID, v.page())
	if err != nil {
		return err
	}
	if statement.Last.KeepsLedger() {
		return v.redirect(unitview.TenancyURL(statement.Last.ULID))
	}
	return v.render(unitview.Ledger(unit, statement, v.page()))
}

func (d *Dashboard) recordEntry(v *visit, u *units.Detail, kind rent.Kind) error {
	statement, err := d.Ledgers.Statement(v.ctx, v.actor, u.ULID, recentEntries)
	if err != nil {
		return err
	}
	initial := url.Values{}
	if usual := statement.DefaultPayment(); kind == rent.Payment && usual.IsPositive() {
		initial.Set("amount", usual.String())
	}
	return d.serveUnitForm(v, u, unitForm{
		live: true, initial: initial, done: "The " + string(kind) + " is recorded.", caution: remainderOf,
		repeated: "The " + string(kind) + " is recorded, once: it had already arrived. " + u.Name + "'s balance is " + explain.At(u.Place).Money(u.Balance) + ".",
		view:     func(f unitview.Form) templ.Component { return unitview.Entry(f, kind, statement) },
		read: func(f *form) unit.Action {
			return billing.Record(billing.Entry{Kind: kind, Amount: f.money("amount"), Note: f.text("note"), Receipt: readReceipt(f), Token: f.text(ui.OnceField)})
		},
	})
}

func readReceipt(f *form) rent.Receipt {
	return rent.Receipt{Method: rent.Method(f.text("method")), Reference: f.text("reference"), ReceivedOn: f.date("received_on")}
}

func remainderOf(plan *domain.Impact) string {
	return explain.At(plan.Location.Place()).Remainder(plan.Results[0].Unit.Account())
}

func (d *Dashboard) reverseEntry(v *visit, u *units.Detail) error {
	if meant := cmp.Or(v.form().text(unitview.LedgerField), v.query(unitview.LedgerField)); meant != "" && meant != unitview.LedgerToken(&u.Unit) {
		return fault.New(fault.Conflict, "The tenant has left %s, and their ledger with them, so nothing was reversed. Open it from their own page.", u.Name)
	}
	number, _ := strconv.Atoi(v.param("entry")) // no entry is numbered zero
	entry, err := d.Ledgers.Entry(v.ctx, v.actor, u.ULID, number)
	if err != nil {
		return err
	}
	return d.serveUnitForm(v, u, unitForm{
		live: true, done: "The entry is reversed.", repeated: "That entry has already been reversed.",
		view: func(f unitview.Form) templ.Component { return unitview.Reverse(f, entry) },
		read: func(f *form) unit.Action { return billing.Reverse(number, f.text("note")) },
	})
}

func (d *Dashboard) startRent(v *visit, u *units.Detail) error {
	initial := factValues(u)
	initial.Set("inclusive", strconv.FormatBool(u.Balance.IsPositive()))
	if u.PaidThrough.IsZero() {
		initial.Set("paid_through_date", rent.DefaultPaidThrough(u.MoveIn, civil.Of(u.Now, u.Place.Zone)).String())
	}
	return d.serveUnitForm(v, u, unitForm{
		live: true, initial: initial, edits: true, view: unitview.StartRent, done: "The rent is started.",
		read: func(f *form) unit.Action {
			standing := rent.Standing{Balance: f.money("balance_due"), PaidThrough: f.date("paid_through_date")}
			return billing.Start(readTerms(f), billing.Opening{Standing: standing, Inclusive: f.checked("inclusive")})
		},
	})
}

func (d *Dashboard) changeRent(v *visit, u *units.Detail) error {
	terms := u.Billing.Rent.Latest()
	return d.serveUnitForm(v, u, unitForm{
		live: true, initial: url.Values{"rent": {terms.Rent.String()}, "period": {string(terms.Period)}}, view: unitview.ChangeRent, done: "The rent is changed.",
		read: func(f *form) unit.Action { return billing.Reprice(readRepricing(f)) },
	})
}

func readTerms(f *form) rent.Terms {
	return rent.Terms{Rent: f.money("rent"), Period: rent.Period(f.text("period"))}
}

// withRent adds to a move-in the rent that its form gives, if any.
func withRent(f *form, moveIn unit.Action) unit.Action {
	if f.text("rent")+f.text("paid") == "" {
		return moveIn
	}
	return billing.WithRent(moveIn, billing.FirstRent{
		Terms: readTerms(f), Beginning: rent.Beginning{Inclusive: f.checked("inclusive"), OnTheFirst: f.checked("bill_on_first")},
		Paid: f.money("paid"), Method: rent.Method(f.text("method")),
	})
}
