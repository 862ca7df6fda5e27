package dashboard

import (
	"net/url"

	"hasp/internal/report/search"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"hasp/internal/base/contact"
	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/manage/tenant"
	"hasp/internal/report/activity"
	"hasp/internal/report/tenants"
	"hasp/views/impact"
	tenantview "hasp/views/tenant"
	"hasp/views/ui"
)

func (d *Dashboard) tenantRoutes(r chi.Router) {
	r.Get("/tenants", d.watched(d.listTenants))
	r.Get("/tenants/{tenant}", d.allow(permission.Read, d.withTenant(d.showTenant)))
	r.Get("/tenants/{tenant}/history", d.allow(permission.Read, d.withTenant(d.showTenantHistory)))
	d.allowForm(r, "/tenants/{tenant}/edit", permission.Manage, d.withTenant(d.editTenant))
	d.allowForm(r, "/tenants/{tenant}/merge", permission.Manage, d.withTenant(d.mergeTenant))
}

// withTenant loads the {tenant} of the path for a handler. A merged record leads to the one that was kept.
func (d *Dashboard) withTenant(h func(*visit, *tenants.Detail) error) handler {
	return func(v *visit) error {
		tenant, err := d.TenantReports.Detail(v.ctx, v.actor, v.param("tenant"), v.householdPage())
		if err != nil {
			return err
		}
		v.location = tenant.Location
		switch {
		case tenant.ULID == v.param("tenant"):
			return h(v, tenant)
		case v.posted():
			return fault.New(fault.Conflict, "This record has been merged into that of %s, so nothing was changed.", tenant.Label())
		}
		return v.redirect(tenantview.URL(tenant.ULID))
	}
}

// householdPage is a page of one tenant's units, each of which takes far more room than a row.
func (v *visit) householdPage() domain.Page { return v.pageOf(20) }

func (d *Dashboard) showTenant(v *visit, tenant *tenants.Detail) (err error) {
	page := tenantview.PageData{Detail: tenant}
	if page.Notes, err = d.Notes.On(v.ctx, 0, tenant.ID, recentNotes); err != nil {
		return err
	}
	if page.History, err = d.TenantReports.History(v.ctx, tenant, 0, recentHistory); err != nil {
		return err
	}
	if page.Gate, err = d.GateReports.OfTenant(v.ctx, &tenant.Tenant); err != nil {
		return err
	}
	if page.Openings, err = v.latestOpenings(activity.OpeningQuery{TenantULID: tenant.ULID}); err != nil {
		return err
	}
	if page.Contact, err = d.Notices.Contact(v.ctx, tenant.Tenant); err != nil {
		return err
	}
	if page.SyncTroubles, err = d.syncTroubles(v); err != nil {
		return err
	}
	return v.render(tenantview.Page(page))
}

func (d *Dashboard) showTenantHistory(v *visit, tenant *tenants.Detail) error {
	history, err := d.TenantReports.History(v.ctx, tenant, v.before(), pageSize)
	if err != nil {
		return err
	}
	return v.render(tenantview.HistoryPage(tenant, history))
}

func (d *Dashboard) editTenant(v *visit, t *tenants.Detail) error {
	initial := url.Values{
		"first_name": {t.FirstName}, "last_name": {t.LastName},
		"phone": {contact.FormatPhone(t.Phone, t.Location.Country)}, "email": {t.Email},
	}
	view := func(f *ui.Form) templ.Component { return tenantview.Edit(f, t) }
	return v.serveEdit(tenant.Describe(t.Person, t.Location), initial, view, func(f *form) error {
		details := readPerson(f, t.Location.Country)
		if err := f.err(); err != nil {
			return err
		}
		if err := d.Tenants.Edit(v.ctx, v.actor, t.ULID, details, f.seen()); err != nil {
			return err
		}
		return v.finish(tenantview.URL(t.ULID), "Saved.")
	})
}

// mergeTenant asks which record to keep, then shows the preview, and merges only when that is confirmed.
func (d *Dashboard) mergeTenant(v *visit, t *tenants.Detail) error {
	others, err := v.tenantChoices("into", search.Choosing{Suggested: t.Alike, Except: t.ID})
	if err != nil {
		return err
	}
	var preview *tenant.Merge
	view := func(f *ui.Form) templ.Component {
		if preview == nil {
			return tenantview.ChooseMerge(f, t, others)
		}
		return tenantview.ConfirmMerge(f, t, preview)
	}
	if into := v.query("into"); into != "" && !v.values.Has(ui.OnceField) {
		if preview, err = d.Tenants.PreviewMerge(v.ctx, v.actor, t.ULID, into); err != nil {
			return err
		}
	}
	return v.serveForm(v.heldOr(nil), view, func(f *form) (err error) {
		if preview, err = d.Tenants.PreviewMerge(v.ctx, v.actor, t.ULID, f.text("into")); err != nil {
			return err
		}
		if !f.Has(tenantview.DigestField) {
			return v.render(view(&ui.Form{}))
		}
		merge, err := d.Tenants.Merge(v.ctx, v.actor, t.ULID, f.text("into"), f.text(tenantview.DigestField))
		if err != nil {
			return err
		}
		return v.finishAt(tenantview.URL(merge.Kept.ULID), "Merged. %s", impact.Summary(merge.Plan))
	})
}
