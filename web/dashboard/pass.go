package dashboard

import (
	"cmp"
	"fmt"
	"net/url"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"hasp/internal/base/contact"
	"hasp/internal/base/fault"
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/manage/hardware"
	"hasp/internal/manage/pass"
	"hasp/internal/report/tenants"
	"hasp/internal/report/units"
	gateview "hasp/views/gate"
	tenantview "hasp/views/tenant"
	"hasp/views/ui"
	unitview "hasp/views/unit"
)

func (d *Dashboard) passRoutes(r chi.Router) {
	r.Get("/locations/{location}/passes", d.allow(permission.Read, d.listPasses))
	d.allowForm(r, "/locations/{location}/passes/new", permission.Manage, d.withSite(d.giveContractorPass))
	d.allowForm(r, "/units/{unit}/passes", permission.Manage, d.withUnit(d.giveUnitPass))
	r.Post("/passes/{pass}/revoke", d.allow(permission.Manage, d.revokePass))
	r.Post("/passes/{pass}/code/show", d.allow(permission.Read, func(v *visit) error {
		return v.showCode(d.Passes.ShowPassCode(v.ctx, v.actor, v.param("pass")))
	}))
	r.Post("/tenants/{tenant}/code/show", d.allow(permission.Read, func(v *visit) error {
		return v.showCode(d.Passes.ShowTenantCode(v.ctx, v.actor, v.param("tenant")))
	}))
	d.allowForm(r, "/tenants/{tenant}/code", permission.Manage, d.withTenant(d.setCode))
	d.allowForm(r, "/units/{unit}/sale", permission.Manage, d.withUnit(d.setSaleDate))
	d.allowForm(r, "/units/{unit}/emptied", permission.Manage, d.withUnit(d.emptied))
}

func (d *Dashboard) listPasses(v *visit) error {
	ended := v.query("show") == "ended"
	passes, total, err := d.GateReports.Passes(v.ctx, v.actor, v.location, ended, v.page())
	if err != nil {
		return err
	}
	return v.render(gateview.Passes(v.location, passes, ended, v.page(), total))
}

func (v *visit) showCode(shown pass.Shown, err error) error {
	if err != nil || shown.Code == "" {
		return cmp.Or[error](err, fault.New(fault.Conflict, "%s has no gate code now.", shown.Name))
	}
	return v.render(gateview.Handover("Gate code of "+shown.Name, "That you were shown it is on the Activity page.", shown.Code, ui.Link{Label: "Back", Href: cmp.Or(v.origin(), "/")}))
}

// handOver ends a form by showing the code that it made. A script, which sends no form's token, is only told that it is done.
func (d *Dashboard) handOver(v *visit, f *form, done, name string, code domain.Code, to ui.Link) error {
	if !f.Has(ui.OnceField) {
		return v.finish(to.Href, "%s", done)
	}
	byHand, err := d.GateReports.AwaitingByHand(v.ctx, v.location.ID, code)
	if err != nil {
		return err
	}
	return v.renderChanged(gateview.Handover("Gate code of "+name, done, code, to, byHand...))
}

func readPass(f *form, at domain.Place) (*domain.Pass, domain.Code) {
	return &domain.Pass{
		Kind: domain.PassKind(f.text("kind")), Name: f.text("name"), From: f.dateTime("from", at.Zone), Until: f.dateTime("until", at.Zone),
		Phone: parseField(f, "phone", func(typed string) (string, error) { return contact.ParsePhone(typed, at.Country) }),
		Email: parseField(f, "email", contact.ParseEmail),
	}, parseField(f, "code", domain.ParseCode)
}

func (d *Dashboard) giveUnitPass(v *visit, u *units.Detail) error {
	tenancy := fmt.Sprint(u.TenancyID)
	view := func(f *ui.Form) templ.Component { return gateview.UnitPass(drawnFrom(f, tenancy), &u.ListedUnit) }
	return v.serveForm(url.Values{"kind": {cmp.Or(v.query("kind"), string(domain.GuestPass))}}, view, func(f *form) (err error) {
		if f.seen() != "" && f.seen() != tenancy && u.Occupied {
			return fault.Stale(u.Name, text.Changes{"it is now rented to " + u.Tenant.Label()})
		}
		given, code := readPass(f, u.Place)
		if err = f.err(); err == nil {
			code, err = d.Passes.GiveForUnit(v.ctx, v.actor, u.ULID, given, code)
		}
		if err != nil {
			return err
		}
		done := given.Name + " has a pass to " + u.Name + "."
		if given.Status == domain.PassSuspended {
			done += " It opens nothing until the tenant has access."
		}
		return d.handOver(v, f, done, given.Name, code, unitview.Back(&u.Unit))
	})
}

func (d *Dashboard) giveContractorPass(v *visit, site hardware.Site) error {
	view := func(f *ui.Form) templ.Component { return gateview.ContractorPass(f, site.Location, site.Zones) }
	return v.serveForm(url.Values{"zones": {site.DefaultZone().ULID}}, view, func(f *form) (err error) {
		given, code := readPass(f, site.Location.Place())
		if err = f.err(); err == nil {
			code, err = d.Passes.GiveForWork(v.ctx, v.actor, site.Location.ULID, pass.Work{Zones: f.Values["zones"], Units: f.text("units")}, given, code)
		}
		if err != nil {
			return err
		}
		return d.handOver(v, f, given.Name+" has a pass.", given.Name, code, ui.Link{Label: "Passes", Href: gateview.PassesURL(site.Location)})
	})
}

func (d *Dashboard) revokePass(v *visit) error {
	revoked, err := d.Passes.Revoke(v.ctx, v.actor, v.param("pass"))
	if err != nil {
		return err
	}
	return v.finish("/", "The pass of %s has ended.", revoked.Name)
}

func (d *Dashboard) setCode(v *visit, t *tenants.Detail) error {
	return v.serveForm(nil, func(f *ui.Form) templ.Component { return gateview.SetCode(f, &t.Tenant) }, func(f *form) (err error) {
		code := parseField(f, "code", domain.ParseCode)
		if err = f.err(); err == nil {
			code, err = d.Passes.SetCode(v.ctx, v.actor, t.ULID, code)
		}
		if err != nil {
			return err
		}
		return d.handOver(v, f, "The code is saved.", t.Label(), code, ui.Link{Label: t.Label(), Href: tenantview.URL(t.ULID)})
	})
}

// welcome ends a move-in, with the tenant's code if a keypad needs one.
func (d *Dashboard) welcome(v *visit, f *form, moved *domain.UnitChange, done string) error {
	to := unitview.Back(&moved.After)
	standing, err := d.GateReports.OfUnit(v.ctx, &moved.After)
	if err != nil {
		return err
	}
	if len(standing.Keypads) == 0 || !f.Has(ui.OnceField) {
		return v.finish(to.Href, "%s", done)
	}
	shown, err := d.Passes.ShowTenantCode(v.ctx, v.actor, moved.TenantAfter.ULID)
	if err != nil {
		return err
	}
	return d.handOver(v, f, done, shown.Name, shown.Code, to)
}

func (d *Dashboard) setSaleDate(v *visit, u *units.Detail) error {
	standing, err := d.GateReports.OfUnit(v.ctx, &u.Unit)
	if err != nil {
		return err
	}
	view := func(f *ui.Form) templ.Component { return gateview.Sale(f, &u.Unit) }
	return v.serveForm(url.Values{"sale_date": {standing.SaleDate.String()}}, view, func(f *form) (err error) {
		on := f.date("sale_date")
		if err = f.err(); err == nil {
			err = d.Passes.SetSaleDate(v.ctx, v.actor, u.ULID, on)
		}
		if err != nil {
			return err
		}
		return v.finish(unitview.URL(u.ULID), "Saved.")
	})
}

func (d *Dashboard) emptied(v *visit, u *units.Detail) error {
	return v.serveForm(nil, func(f *ui.Form) templ.Component { return gateview.Emptied(f, &u.Unit) }, func(*form) error {
		movedOut, err := d.Passes.Emptied(v.ctx, v.actor, u.ULID)
		if err != nil {
			return err
		}
		if !movedOut {
			return v.finish(unitview.URL(u.ULID), "Any buyer's pass has ended. Now move the debtor out of %s at its source.", u.Name)
		}
		return v.finish(unitview.URL(u.ULID), "%s is empty. The debtor is moved out, and any buyer's pass has ended.", u.Name)
	})
}
