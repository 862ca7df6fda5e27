package dashboard

import (
	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"hasp/internal/identity/permission"
	"hasp/views/ui"
	webhookview "hasp/views/webhook"
)

func (d *Dashboard) webhookRoutes(r chi.Router) {
	const one = webhookview.Path + "/{endpoint}"
	r.Get(webhookview.Path, d.allow(permission.Administer, d.listWebhooks))
	d.allowForm(r, webhookview.Path+"/new", permission.Administer, d.addWebhook)
	r.Get(one, d.allow(permission.Administer, d.showWebhook))
	r.Post(one+"/test", d.allow(permission.Administer, d.testWebhook))
	r.Post(one+"/resume", d.allow(permission.Administer, d.resumeWebhook))
	d.allowForm(r, one+"/remove", permission.Administer, d.removeWebhook)
}

func (d *Dashboard) listWebhooks(v *visit) error {
	endpoints, err := d.Webhooks.List(v.ctx, v.actor)
	if err != nil {
		return err
	}
	return v.render(webhookview.List(endpoints))
}

func (d *Dashboard) addWebhook(v *visit) error {
	return v.serveForm(nil, webhookview.New, func(f *form) error {
		_, secret, err := d.Webhooks.Add(v.ctx, v.actor, f.text("url"))
		if err != nil {
			return err
		}
		return v.renderChanged(webhookview.Added(secret))
	})
}

func (d *Dashboard) showWebhook(v *visit) error {
	detail, err := d.Webhooks.Detail(v.ctx, v.actor, v.param("endpoint"), v.page())
	if err != nil {
		return err
	}
	return v.render(webhookview.Page(detail, v.page()))
}

func (d *Dashboard) testWebhook(v *visit) error {
	if err := d.Webhooks.Test(v.ctx, v.actor, v.param("endpoint")); err != nil {
		return v.failedTest(err)
	}
	return v.finish(webhookview.Path, "The receiver accepted the test.")
}

func (d *Dashboard) resumeWebhook(v *visit) error {
	if err := d.Webhooks.Resume(v.ctx, v.actor, v.param("endpoint")); err != nil {
		return err
	}
	return v.finish(webhookview.Path, "Sending again.")
}

func (d *Dashboard) removeWebhook(v *visit) error {
	detail, err := d.Webhooks.Detail(v.ctx, v.actor, v.param("endpoint"), v.page())
	if err != nil {
		return err
	}
	return v.serveForm(nil, func(f *ui.Form) templ.Component { return webhookview.Remove(f, detail.Status) }, func(*form) error {
		if err := d.Webhooks.Remove(v.ctx, v.actor, detail.ULID); err != nil {
			return err
		}
		return v.finishAt(webhookview.Path, "Removed the webhook.")
	})
}
