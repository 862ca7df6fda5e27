package dashboard

import (
	"context"
	"strconv"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/source/pmssync"
	"hasp/internal/store"
	syncview "hasp/views/sync"
)

func (d *Dashboard) syncRoutes(r chi.Router) {
	r.Get("/sync", d.allow(permission.Read, d.syncHealth))
	r.Get("/sync/runs/{run}", d.allow(permission.Read, d.showRun))
	r.Get("/sync/runs/{run}/progress", d.allow(permission.Read, d.followFetch))
	r.Post("/units/{unit}/fetch", d.allow(permission.FetchFacts, d.fetchLatest("unit", d.Sync.FetchUnit)))
	r.Post("/tenants/{tenant}/fetch", d.allow(permission.FetchFacts, d.fetchLatest("tenant", d.Sync.FetchTenant)))

	const at = "/locations/{location}/sync/"
	r.Post(at+"now", d.allow(permission.Manage, d.syncNow))
	r.Post(at+"pause", d.allow(permission.Manage, actOnSync(d.Sync.Pause, "Syncing is paused.")))
	r.Post(at+"resume", d.allow(permission.Manage, actOnSync(d.Sync.Resume, "Syncing has resumed.")))
	r.Get(at+"webhooks", d.allow(permission.Read, d.failedWebhooks))
	r.Post(at+"webhooks/{webhook}/retry", d.allow(permission.Manage, d.retryWebhook))
	r.Post(at+"webhooks/{webhook}/discard", d.allow(permission.Manage, d.discardWebhook))
	r.Post(at+"vanished", d.allow(permission.Manage, d.acceptVanished))
	d.allowForm(r, at+"review", permission.Manage, d.reviewSync)
	r.Post(at+"dismiss", d.allow(permission.Manage, d.dismissSync))

	d.allowForm(r, at+"connect", permission.Administer, d.connectPMS)
	r.Post(at+"abandon", d.allow(permission.Administer, d.abandonPMS))
	d.allowForm(r, at+"switch", permission.Administer, d.switchSource)
	r.Get(at+"partner", d.allow(permission.Administer, d.usePartner))
	d.allowForm(r, at+"partner/pairs", permission.Administer, d.usePartner)
	r.Post(at+"partner", d.allow(permission.Administer, actOnSync(d.Sync.AllowPush, "Partners may push to this location.")))
}

func (d *Dashboard) syncHealth(v *visit) error {
	if v.location.ID != 0 {
		return d.locationSync(v)
	}
	onlyTroubled := v.query("show") == "trouble"
	estate, err := d.Sync.Estate(v.ctx, v.actor, onlyTroubled, v.page())
	if err != nil {
		return err
	}
	return v.render(syncview.Estate(estate, onlyTroubled, v.page()))
}

func (d *Dashboard) locationSync(v *visit) error {
	filter := store.RunFilter{Mechanism: domain.Mechanism(v.query("mechanism")), Status: domain.RunStatus(v.query("status")), Before: domain.SyncRunID(v.before())}
	report, err := d.Sync.Report(v.ctx, v.actor, v.location.ULID, filter, pageSize)
	if err != nil {
		return err
	}
	var webhook syncview.Webhook
	if report.Connector != nil && report.Connector.Webhook != nil && v.actor.Can(permission.Administer) {
		setup, err := d.Sync.SetupOf(v.ctx, v.actor, v.location.ULID)
		if err != nil {
			return err
		}
		webhook = syncview.Webhook{URL: v.absolute(setup.WebhookPath), Secret: setup.WebhookSecret}
	}
	return v.render(syncview.Location(report, webhook))
}

// syncReport returns how the location in the URL stands, without its runs.
func (d *Dashboard) syncReport(v *visit) (pmssync.Report, error) {
	return d.Sync.Report(v.ctx, v.actor, v.location.ULID, store.RunFilter{}, 0)
}

func (d *Dashboard) syncNow(v *visit) error {
	if _, err := d.Sync.SyncNow(v.ctx, v.actor, v.location.ULID); err != nil {
		return err
	}
	return v.finish(syncview.Home(v.location), "A full sync has started.")
}

func actOnSync(act func(ctx context.Context, actor permission.Actor, location string) error, done string) handler {
	return func(v *visit) error {
		if err := act(v.ctx, v.actor, v.location.ULID); err != nil {
			return err
		}
		return v.finish(syncview.Home(v.location), "%s", done)
	}
}

func (d *Dashboard) findRun(v *visit, ulid string) (pmssync.RunDetail, error) {
	run, err := d.Sync.Run(v.ctx, v.actor, ulid, v.page())
	if err == nil {
		v.location = run.Location
	}
	return run, err
}

func (d *Dashboard) showRun(v *visit) error {
	run, err := d.findRun(v, v.param("run"))
	if err != nil {
		return err
	}
	return v.render(syncview.Run(run, v.page()))
}

func (d *Dashboard) fetchLatest(param string, fetch func(context.Context, permission.Actor, string) (domain.SyncRun, error)) handler {
	return func(v *visit) error {
		run, err := fetch(v.ctx, v.actor, v.param(param))
		if err != nil {
			return err
		}
		if !v.htmx() {
			return v.redirect(syncview.RunPath(run) + "/progress")
		}
		return d.showFetch(v, run.ULID)
	}
}

func (d *Dashboard) followFetch(v *visit) error { return d.showFetch(v, v.param("run")) }

func (d *Dashboard) showFetch(v *visit, ulid string) error {
	run, err := d.findRun(v, ulid)
	switch {
	case err != nil:
		return err
	case run.Open():
		return v.render(syncview.Fetching(run))
	}
	return v.renderChanged(syncview.Fetching(run))
}

func (d *Dashboard) failedWebhooks(v *visit) error {
	failed, total, err := d.Sync.FailedWebhooks(v.ctx, v.actor, v.location.ULID, v.page())
	if err != nil {
		return err
	}
	return v.render(syncview.FailedWebhooks(v.location, failed, total, v.page()))
}

func (d *Dashboard) retryWebhook(v *visit) error {
	if err := d.Sync.RetryWebhook(v.ctx, v.actor, v.location.ULID, v.param("webhook")); err != nil {
		return err
	}
	return v.finish(syncview.Path(v.location, "webhooks"), "Trying it again. It returns to this list if it fails.")
}

func (d *Dashboard) discardWebhook(v *visit) error {
	if err := d.Sync.DiscardWebhook(v.ctx, v.actor, v.location.ULID, v.param("webhook")); err != nil {
		return err
	}
	return v.finish(syncview.Path(v.location, "webhooks"), "Discarded.")
}

func (d *Dashboard) acceptVanished(v *visit) error {
	shown, _ := strconv.Atoi(v.form().text("shown")) // anything else matches no list
	if err := d.Sync.AcceptVanished(v.ctx, v.actor, v.location.ULID, shown); err != nil {
		return err
	}
	return v.finish(syncview.Home(v.location), "They stay archived.")
}

// syncTroubles returns the warnings for a page about v.location, or about every location if that is zero.
func (d *Dashboard) syncTroubles(v *visit) (templ.Component, error) {
	const maxShown = 3
	troubles, err := d.Sync.Troubles(v.ctx, v.actor, v.location, maxShown)
	return syncview.Troubles(troubles), err
}
