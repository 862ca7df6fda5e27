package dashboard

import (
	"net/url"

	"github.com/a-h/templ"

	"hasp/internal/base/fault"
	"hasp/internal/base/outbound"
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
	"hasp/internal/source/pmssync"
	"hasp/views/impact"
	syncview "hasp/views/sync"
	"hasp/views/ui"
)

func (d *Dashboard) connectPMS(v *visit) error {
	report, err := d.syncReport(v)
	if err != nil {
		return err
	}
	key, live := v.query("pms"), report.Location.PullSource
	if live != "" && key != live {
		return v.redirect(syncview.Path(v.location, "switch"))
	}
	if key == "" {
		return d.choosePMS(v)
	}
	connector, err := d.Sync.Connector(key)
	if err != nil {
		return err
	}

	view := syncview.Credentials{At: v.location, Connector: connector, Saved: report.Connector == connector, Live: live != ""}
	var settings outbound.Settings
	like := v.query("like") // the location whose account it is to share
	if like != "" {
		view.Saved, view.Borrows = true, true
		if settings, err = d.Sync.AccountOf(v.ctx, v.actor, like, connector); err != nil {
			return err
		}
	} else if view.Saved {
		setup, err := d.Sync.SetupOf(v.ctx, v.actor, v.location.ULID)
		if err != nil {
			return err
		}
		settings = setup.Settings
	}

	return v.serveSettings(connector.Fields, settings, view.Form, func(f *form, typed outbound.Settings) error {
		if like != "" {
			if typed, err = d.Sync.Borrow(v.ctx, v.actor, like, connector, typed); err != nil {
				return err
			}
		}
		if _, err := d.Sync.ConnectAsWarned(v.ctx, v.actor, v.location.ULID, key, typed, fact.Set(f.Get(impact.WarningField))); err != nil {
			return err
		}
		if view.Live {
			return v.finishAt(syncview.Home(v.location), "%s accepted the settings, and they are saved.", connector.Name)
		}
		return v.redirect(syncview.Path(v.location, "review"))
	})
}

func (d *Dashboard) choosePMS(v *visit) error {
	var offers []syncview.Offer
	for _, connector := range d.Sync.Connectors() {
		offers = append(offers, syncview.Offer{Connector: connector, Sweeps: d.Sync.ScheduleOf(connector)})
	}
	accounts, err := d.Sync.Accounts(v.ctx, v.actor)
	if err != nil {
		return err
	}
	return v.render(syncview.Choose(v.location, offers, accounts))
}

func (d *Dashboard) abandonPMS(v *visit) error {
	if err := d.Sync.Abandon(v.ctx, v.actor, v.location.ULID); err != nil {
		return err
	}
	return v.finishAt(syncview.Home(v.location), "Nothing was connected, and the credentials are deleted.")
}

func (d *Dashboard) switchSource(v *visit) error {
	report, err := d.syncReport(v)
	if err != nil {
		return err
	}
	initial := url.Values{}
	if sources := syncview.Disconnectable(report); len(sources) == 1 {
		initial.Set("from", sources[0].Value)
	}
	next := map[domain.SourceType]string{
		domain.Pull: syncview.Path(v.location, "connect"), domain.Push: syncview.Path(v.location, "partner"), domain.Standalone: syncview.Home(v.location),
	}
	view := func(f *ui.Form) templ.Component { return syncview.Switch(report, f) }
	return v.serveForm(initial, view, func(f *form) error {
		from, to := domain.SourceType(f.text("from")), domain.SourceType(f.text("to"))
		if next[to] == "" {
			return fault.Field("to", "Choose where facts come from next.")
		}
		if from == domain.Push && to == domain.Pull && report.Location.PullSource != "" {
			next[to] = syncview.Home(v.location) // its PMS adopts them at the next sync
		}
		released, err := d.Sync.Disconnect(v.ctx, v.actor, v.location.ULID, from)
		if err != nil {
			return err
		}
		return v.finishAt(next[to], "Disconnected, and released %s. Nobody's access changed.", text.Count(released, "unit"))
	})
}

func (d *Dashboard) usePartner(v *visit) error {
	report, err := d.syncReport(v)
	if err != nil {
		return err
	}
	pairs, err := d.Sync.PartnerPairs(v.ctx, v.actor, v.location.ULID)
	if err != nil {
		return err
	}
	view := func(f *ui.Form) templ.Component { return syncview.Partner(report, f) }
	return v.serveForm(url.Values{pmssync.PairsField: {pairs}}, view, func(f *form) error {
		n, err := d.Sync.PairWithPartner(v.ctx, v.actor, v.location.ULID, f.Get(pmssync.PairsField))
		if err != nil {
			return err
		}
		return v.finishAt(syncview.Path(v.location, "partner"), "%s paired.", text.Count(n, "unit"))
	})
}
