package dashboard

import (
	"cmp"
	"net/url"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"hasp/internal/base/fault"
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/manage/hardware"
	"hasp/internal/store"
	hardwareview "hasp/views/hardware"
	"hasp/views/impact"
	"hasp/views/ui"
)

// siteHandler answers a request about the hardware of the {location} in the path.
type siteHandler func(*visit, hardware.Site) error

func (d *Dashboard) hardwareRoutes(r chi.Router) {
	const base = "/locations/{location}/hardware"
	manage := func(path string, h siteHandler) { d.allowForm(r, base+path, permission.Manage, d.withSite(h)) }
	r.Get(base, d.allow(permission.Read, d.showSite))
	r.Get(base+"/locks", d.allow(permission.Read, d.withSite(d.listLocks)))
	manage("/zones/new", d.saveZone)
	manage("/zones/{zone}", d.saveZone)
	manage("/zones/{zone}/units", d.moveUnitsToZone)
	manage("/zones/{zone}/remove", d.removeZone)
	manage("/entry-points/new", d.saveEntryPoint)
	manage("/entry-points/{entry_point}", d.saveEntryPoint)
	manage("/entry-points/{entry_point}/remove", d.removeEntryPoint)
	manage("/locks/new", d.saveLock)
	manage("/locks/{lock}", d.saveLock)
	manage("/locks/{lock}/remove", d.removeLock)
}

func (d *Dashboard) withSite(h siteHandler) handler {
	return func(v *visit) error {
		site, err := d.Hardware.Site(v.ctx, v.actor, v.location.ULID)
		if err != nil {
			return err
		}
		return h(v, site)
	}
}

func (d *Dashboard) showSite(v *visit) error {
	site, err := d.Hardware.CountedSite(v.ctx, v.actor, v.location.ULID)
	if err != nil {
		return err
	}
	return v.render(hardwareview.Site(site))
}

func (d *Dashboard) listLocks(v *visit, site hardware.Site) error {
	locks, total, err := d.Hardware.Locks(v.ctx, site, store.LockFilter{Search: v.query("q"), Spare: v.query("show") == "spare"}, v.page())
	if err != nil {
		return err
	}
	return v.render(hardwareview.Locks(site.Location, locks, v.page(), total))
}

// hardwareForm is a form that makes one edit to a site's hardware.
type hardwareForm struct {
	record  text.Description // of what it edits, if anything
	initial url.Values
	preview *domain.Impact
	view    func(hardwareview.Form) templ.Component
	read    func(*form) hardware.Edit
	done    string
}

func (d *Dashboard) serveHardwareForm(v *visit, site hardware.Site, hf hardwareForm) error {
	view := func(f *ui.Form) templ.Component {
		return hf.view(hardwareview.Form{Form: drawnFrom(f, hf.record.Token()), Site: site, Plan: cmp.Or(f.Unconfirmed, hf.preview)})
	}
	return v.serveForm(hf.initial, view, func(f *form) error {
		edit := hf.read(f)
		if err := f.err(); err != nil {
			return err
		}
		plan, err := d.Hardware.Do(v.ctx, v.actor, site.Location.ULID, edit, f.mentioned(impact.WarningField))
		if err != nil {
			return err
		}
		return v.finish(hardwareview.URL(site.Location), "%s %s", hf.done, impact.Summary(plan))
	})
}

func (d *Dashboard) confirmRemoval(v *visit, site hardware.Site, edit hardware.Edit, name, consequence string) error {
	preview, err := d.Hardware.Preview(v.ctx, v.actor, site.Location.ULID, edit)
	if err != nil && !fault.Is(err, fault.Conflict) { // that is shown if the form is sent
		return err
	}
	return d.serveHardwareForm(v, site, hardwareForm{
		preview: preview, done: "Removed " + name + ".",
		view: func(f hardwareview.Form) templ.Component { return hardwareview.Remove(f, name, consequence) },
		read: func(*form) hardware.Edit { return edit },
	})
}
