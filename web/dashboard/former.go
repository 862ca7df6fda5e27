package dashboard

import (
	"net/url"
	"strconv"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"hasp/internal/base/fault"
	"hasp/internal/domain/rent"
	"hasp/internal/identity/permission"
	"hasp/internal/manage/billing"
	"hasp/internal/report/ledger"
	tenantview "hasp/views/tenant"
	"hasp/views/ui"
	unitview "hasp/views/unit"
)

func (d *Dashboard) formerTenancyRoutes(r chi.Router) {
	r.Get("/tenancies/{tenancy}", d.allow(permission.Read, d.withFormer(func(v *visit, t *ledger.Former) error {
		return v.render(tenantview.FormerLedger(t, v.page()))
	})))
	for path, kind := range map[string]rent.Kind{"payment": rent.Payment, "write-off": rent.WriteOff} {
		d.allowForm(r, "/tenancies/{tenancy}/"+path, permission.Manage, d.withFormer(func(v *visit, t *ledger.Former) error {
			view := func(f *ui.Form) templ.Component {
				return tenantview.Settle(drawnFrom(f, t.LeftOwing().String()), t, kind)
			}
			return d.settle(v, t, view, func(f *form) billing.Settlement {
				return billing.Settlement{Kind: kind, Amount: f.money("amount"), Note: f.text("note"), Receipt: readReceipt(f), Token: f.text(ui.OnceField), Seen: f.seen()}
			})
		}))
	}
	d.allowForm(r, "/tenancies/{tenancy}/ledger/{former_entry}/reverse", permission.Manage, d.withFormer(d.reverseFormerEntry))
}

// withFormer loads the {tenancy} of the path. One that still lasts leads to its unit's ledger.
func (d *Dashboard) withFormer(h func(*visit, *ledger.Former) error) handler {
	return func(v *visit) error {
		t, err := d.Ledgers.Former(v.ctx, v.actor, v.param("tenancy"), v.page())
		if err != nil {
			return err
		}
		v.location = t.Location
		switch {
		case t.Ended():
			return h(v, t)
		case v.posted():
			return fault.New(fault.Conflict, "This move-out has been undone, so nothing was recorded. Record it on the unit instead.")
		}
		return v.redirect(unitview.URL(t.UnitULID) + "/ledger")
	}
}

func (d *Dashboard) reverseFormerEntry(v *visit, t *ledger.Former) error {
	number, _ := strconv.Atoi(v.param("former_entry")) // no entry is numbered zero
	entry, err := d.Ledgers.FormerEntry(v.ctx, t, number)
	if err != nil {
		return err
	}
	view := func(f *ui.Form) templ.Component { return tenantview.ReverseFormer(f, t, entry) }
	return d.settle(v, t, view, func(f *form) billing.Settlement {
		return billing.Settlement{Kind: rent.Reversal, Reverses: number, Note: f.text("note")}
	})
}

func (d *Dashboard) settle(v *visit, t *ledger.Former, view formView, read func(*form) billing.Settlement) error {
	return v.serveForm(url.Values{"amount": {t.LeftOwing().String()}}, view, func(f *form) error {
		settlement := read(f)
		if err := f.err(); err != nil {
			return err
		}
		left, err := d.Billing.Settle(v.ctx, v.actor, t.ULID, settlement)
		if err != nil {
			return err
		}
		return v.finish(unitview.TenancyURL(t.ULID), "Recorded. The balance is now %s.", ui.Money(t.Location, left))
	})
}
