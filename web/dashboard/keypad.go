package dashboard

import (
	"net/url"
	"strconv"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"hasp/internal/base/outbound"
	"hasp/internal/deliver/gatesync"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/manage/hardware"
	gateview "hasp/views/gate"
	hardwareview "hasp/views/hardware"
	"hasp/views/ui"
)

// keypadHandler answers a request about the {keypad} in the path.
type keypadHandler func(*visit, *gatesync.Report) error

func (d *Dashboard) keypadRoutes(r chi.Router) {
	const base = "/keypads/{keypad}"
	act := func(path, done string, do func(v *visit, ulid string) error) {
		r.Post(base+path, d.allow(permission.Manage, d.withKeypad(func(v *visit, k *gatesync.Report) error {
			if err := do(v, k.ULID); err != nil {
				return err
			}
			return v.finish(gateview.URL(&k.Keypad), "%s", done)
		})))
	}
	r.Get("/locations/{location}/keypads", d.allow(permission.Read, d.withSite(d.listKeypads)))
	d.allowForm(r, "/locations/{location}/hardware/entry-points/{entry_point}/keypad", permission.Manage, d.withSite(d.makeKeypad))
	r.Get(base, d.allow(permission.Read, d.withKeypad(d.showKeypad)))
	r.Get(base+"/calls", d.allow(permission.Read, d.withKeypad(func(v *visit, k *gatesync.Report) error { return v.render(gateview.Calls(k, v.page())) })))
	act("/check", "Reading the gate.", func(v *visit, ulid string) error { return d.Gates.CheckNow(v.ctx, v.actor, ulid) })
	act("/show", "The codes are shown for a while.", func(v *visit, ulid string) error { return d.Gates.ShowCodes(v.ctx, v.actor, ulid) })
	act("/tick", "Ticked.", func(v *visit, ulid string) error { return d.Gates.Tick(v.ctx, v.actor, ulid, v.form().text("task")) })
	act("/tick-adds", "Ticked. Any removals are still to do.", func(v *visit, ulid string) error {
		return d.Gates.TickAdds(v.ctx, v.actor, ulid, v.form().text("digest"))
	})
	d.allowForm(r, base+"/link", permission.Administer, d.withKeypad(d.chooseLink))
	d.allowForm(r, base+"/connect", permission.Administer, d.withKeypad(d.tryGate))
	d.allowForm(r, base+"/preview", permission.Administer, d.withKeypad(d.connectGate))
}

func (d *Dashboard) withKeypad(h keypadHandler) handler {
	return func(v *visit) error {
		report, err := d.Gates.Report(v.ctx, v.actor, v.param("keypad"), v.page(), v.page())
		if err != nil {
			return err
		}
		v.location = report.Location
		return h(v, report)
	}
}

func (d *Dashboard) listKeypads(v *visit, site hardware.Site) error {
	keypads, err := d.Gates.Statuses(v.ctx, v.actor, site.Location)
	if err != nil {
		return err
	}
	return v.render(gateview.List(site, keypads))
}

func (d *Dashboard) makeKeypad(v *visit, site hardware.Site) error {
	point, err := site.EntryPoint(v.param("entry_point"))
	if err != nil {
		return err
	}
	return d.serveHardwareForm(v, site, hardwareForm{
		done: point.Name + " has a keypad. Its codes are under Gate.",
		view: func(f hardwareview.Form) templ.Component { return hardwareview.MakeKeypad(f, point.Name) },
		read: func(*form) hardware.Edit { return hardware.MakeKeypad(point.ULID) },
	})
}

func (d *Dashboard) showKeypad(v *visit, k *gatesync.Report) error {
	driver, _ := d.Gates.Driver(k.Link) // by hand and the list have none
	return v.render(gateview.Keypad(k, driver, v.page(), v.absolute("/api/v2/entry-points/"+k.ULID+"/codes")))
}

func (d *Dashboard) chooseLink(v *visit, k *gatesync.Report) error {
	view := func(f *ui.Form) templ.Component { return gateview.ChooseLink(f, &k.Keypad, d.Gates.Drivers()) }
	return v.serveForm(url.Values{"link": {string(k.Link)}}, view, func(f *form) error {
		link := domain.KeypadLink(f.text("link"))
		if _, err := d.Gates.Driver(link); err == nil {
			return v.redirect(gateview.URL(&k.Keypad) + "/connect?link=" + string(link))
		}
		if err := d.Gates.Unlink(v.ctx, v.actor, k.ULID, link); err != nil {
			return err
		}
		return v.finish(gateview.URL(&k.Keypad), "Saved.")
	})
}

func (d *Dashboard) tryGate(v *visit, k *gatesync.Report) error {
	if v.query("link") == "" {
		return v.redirect(gateview.URL(&k.Keypad) + "/link")
	}
	driver, err := d.Gates.Driver(domain.KeypadLink(v.query("link")))
	if err != nil {
		return err
	}
	settings, err := d.Gates.Settings(&k.Keypad, driver)
	if err != nil {
		return err
	}
	view := func(f *ui.Form) templ.Component { return gateview.Settings(f, &k.Keypad, driver) }
	return v.serveSettings(driver.Fields, settings, view, func(_ *form, typed outbound.Settings) error {
		if err := d.Gates.Try(v.ctx, v.actor, k.ULID, driver, typed); err != nil {
			return err
		}
		return v.redirect(gateview.URL(&k.Keypad) + "/preview")
	})
}

func (d *Dashboard) connectGate(v *visit, k *gatesync.Report) error {
	preview, err := d.Gates.Preview(v.ctx, v.actor, k.ULID)
	if err != nil {
		return err
	}
	initial := url.Values{}
	for _, zone := range preview.Site.Zones {
		initial.Set("hours_"+zone.ULID, strconv.FormatInt(k.Groups[zone.ID].Hours, 10))
		initial.Set("keypads_"+zone.ULID, strconv.FormatInt(k.Groups[zone.ID].Keypads, 10))
	}
	return v.serveForm(initial, func(f *ui.Form) templ.Component { return gateview.Preview(f, preview) }, func(f *form) error {
		choice := gatesync.Choice{Digest: f.text("digest"), Leave: f.Values["leave"], WatchOnly: f.checked("watch"), Groups: map[domain.ZoneID]domain.Groups{}}
		group := func(name string) int64 {
			return parseField(f, name, func(typed string) (int64, error) { return strconv.ParseInt(typed, 10, 64) })
		}
		for _, zone := range preview.Site.Zones {
			choice.Groups[zone.ID] = domain.Groups{Hours: group("hours_" + zone.ULID), Keypads: group("keypads_" + zone.ULID)}
		}
		if err := f.err(); err != nil {
			return err
		}
		if err := d.Gates.Connect(v.ctx, v.actor, k.ULID, choice); err != nil {
			return err
		}
		return v.finishAt(gateview.URL(&k.Keypad), "Connected to %s.", preview.Driver.Name)
	})
}
