package dashboard

import (
	"io"
	"net/url"
	"strconv"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"hasp/internal/app/moneysheet"
	"hasp/internal/domain"
	"hasp/internal/domain/journal"
	"hasp/internal/domain/rent"
	"hasp/internal/identity/permission"
	"hasp/views/books"
	"hasp/views/ui"
)

func (d *Dashboard) moneyRoutes(r chi.Router) {
	const at = "/locations/{location}"
	r.Get("/money", d.allow(permission.Read, d.showMoney))
	r.Get("/money/export", d.allow(permission.Read, d.exportMoney))
	r.Get(at+"/deposits/{deposit}", d.allow(permission.Read, d.showDeposit))
	r.Post(at+"/payments/check", d.allow(permission.Manage, d.checkPayments))
	d.allowForm(r, at+"/payments", permission.Manage, d.takePayments)
	d.allowForm(r, at+"/deposits/{deposit}/reverse", permission.Manage, d.bouncePayment)
	d.allowForm(r, at+"/late-fee", permission.Manage, d.setLateFee)
	d.allowForm(r, at+"/rents/start", permission.Manage, d.startRents)
	d.allowForm(r, at+"/rents/change", permission.Manage, d.changeRents)
}

func (v *visit) span() (journal.Span, error) {
	f := v.asked()
	span := journal.Span{From: f.date("from"), To: f.date("to")}
	return span, f.err()
}

func (d *Dashboard) showMoney(v *visit) error {
	span, err := v.span()
	if err != nil {
		return err
	}
	report, err := d.Ledgers.Report(v.ctx, v.actor, v.location, span)
	if err != nil {
		return err
	}
	deposits, err := d.Ledgers.Deposits(v.ctx, v.actor, v.location, domain.Page{Number: 1, Size: 12})
	if err != nil {
		return err
	}
	return v.render(books.Report(report, v.location, deposits, v.pageOf(books.DebtorsPerPage)))
}

func (d *Dashboard) exportMoney(v *visit) error {
	format, err := v.sheetFormat()
	if err != nil {
		return err
	}
	span, err := v.span()
	if err != nil {
		return err
	}
	if v.query("of") == "entries" {
		moved, err := d.Ledgers.Journal(v.ctx, v.actor, v.location, span)
		if err == nil {
			v.download("ledger."+string(format), format, func(w io.Writer) error { return moneysheet.WriteJournal(w, format, moved) })
		}
		return err
	}
	report, err := d.Ledgers.Report(v.ctx, v.actor, v.location, span)
	if err == nil {
		v.download("money-"+report.To.String()+"."+string(format), format, func(w io.Writer) error { return moneysheet.WriteReport(w, format, report) })
	}
	return err
}

func (d *Dashboard) setLateFee(v *visit) error {
	fee, initial := v.location.LateFee, url.Values{"days": {"5"}}
	if !fee.IsZero() {
		initial.Set("days", strconv.Itoa(fee.Days))
	}
	if !fee.Flat.IsZero() {
		initial.Set("flat", fee.Flat.String())
	}
	if fee.Percent != 0 {
		initial.Set("percent", fee.Percent.String())
	}
	return v.serveForm(initial, func(f *ui.Form) templ.Component { return books.LateFee(f, v.location) }, func(f *form) error {
		days, _ := strconv.Atoi(f.text("days")) // zero is refused
		fee := rent.LateFee{Flat: f.money("flat"), Percent: parseField(f, "percent", rent.ParsePercent), Days: days}
		if err := f.err(); err != nil {
			return err
		}
		if err := d.Billing.SetLateFee(v.ctx, v.actor, v.location.ULID, fee); err != nil {
			return err
		}
		return v.finish(books.URL(v.location), "The late fee is saved.")
	})
}
