package dashboard

import (
	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/report/tenants"
	messageview "hasp/views/message"
	portalview "hasp/views/portal"
	tenantview "hasp/views/tenant"
	"hasp/views/ui"
)

func (d *Dashboard) tenantLinkRoutes(r chi.Router) {
	r.Get("/tenants/{tenant}/page", d.allow(permission.Read, d.withTenant(d.previewOwnPage)))
	r.Post("/tenants/{tenant}/link", d.allow(permission.SeeCodes, d.withTenant(d.makeTenantLink)))
	r.Post("/tenants/{tenant}/link/send", d.allow(permission.Read, d.withTenant(d.sendTenantLink)))
	d.allowForm(r, "/tenants/{tenant}/link/revoke", permission.Read, d.withTenant(d.revokeTenantLinks))
	r.Post("/passes/{pass}/link", d.allow(permission.Manage, d.makePassLink))
	r.Post("/tenants/{tenant}/texts", d.allow(permission.Read, d.withTenant(d.recordConsent)))
}

func (d *Dashboard) previewOwnPage(v *visit, t *tenants.Detail) error {
	page, err := d.Portal.Preview(v.ctx, v.actor, t.ULID)
	if err != nil {
		return err
	}
	return v.render(portalview.Preview(portalview.View{Page: page}, tenantview.Back(t)))
}

func (d *Dashboard) makeTenantLink(v *visit, t *tenants.Detail) error {
	contact, err := d.Notices.Contact(v.ctx, t.Tenant)
	if err != nil {
		return err
	}
	path, err := d.Portal.MakeLink(v.ctx, v.actor, t.ULID)
	if err != nil {
		return err
	}
	return v.renderChanged(messageview.Link(t.Tenant, t.Location, contact, v.absolute(path)))
}

func (d *Dashboard) makePassLink(v *visit) error {
	link, err := d.Portal.MakePassLink(v.ctx, v.actor, v.param("pass"))
	if err != nil {
		return err
	}
	return v.render(portalview.PassLink(link, v.absolute(link.Path)))
}

func (d *Dashboard) sendTenantLink(v *visit, t *tenants.Detail) error {
	sent, err := d.Notices.SendLink(v.ctx, v.actor, t.ULID, domain.Channel(v.form().text("channel")))
	if err != nil {
		return err
	}
	return v.finish(tenantview.URL(t.ULID), "The link is queued to go by %s.", sent.Channel)
}

func (d *Dashboard) revokeTenantLinks(v *visit, t *tenants.Detail) error {
	return v.serveForm(nil, func(f *ui.Form) templ.Component { return messageview.RevokeLinks(f, t.Tenant) }, func(*form) error {
		if err := d.Portal.RevokeLinks(v.ctx, v.actor, t.ULID); err != nil {
			return err
		}
		return v.finish(tenantview.URL(t.ULID), "Every link for %s has ended.", t.Label())
	})
}

func (d *Dashboard) recordConsent(v *visit, t *tenants.Detail) error {
	if err := d.Notices.RecordConsent(v.ctx, v.actor, t.ULID, v.form().checked("agreed"), v.form().text("shown_phone")); err != nil {
		return err
	}
	return v.finish(tenantview.URL(t.ULID), "Recorded.")
}
