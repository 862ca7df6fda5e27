package dashboard

import (
	"cmp"
	"net/url"
	"strconv"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/manage/location"
	locationview "hasp/views/location"
	policyview "hasp/views/policy"
	"hasp/views/ui"
)

func (d *Dashboard) locationRoutes(r chi.Router) {
	r.Get("/locations/choose", d.allow(permission.Read, d.chooseLocation))
	r.Get("/locations", d.allow(permission.Administer, d.listLocations))
	d.allowForm(r, "/locations/new", permission.Administer, d.addLocation)
	d.allowForm(r, "/locations/{location}/edit", permission.Administer, d.editLocation)
	d.allowForm(r, "/company/rename", permission.Administer, d.renameCompany)
}

func (d *Dashboard) listLocations(v *visit) error {
	locations, total, err := d.Locations.Locations(v.ctx, v.actor, v.page())
	if err != nil {
		return err
	}
	return v.render(locationview.List(locations, v.page(), total))
}

// The side bar shows locations and the company, so these three load a whole page when they finish.

func (d *Dashboard) addLocation(v *visit) error {
	others, err := d.Locations.LocationNames(v.ctx, v.actor, "")
	if err != nil {
		return err
	}
	view := func(f *ui.Form) templ.Component { return locationview.Add(f, others) }
	return v.serveForm(v.newLocationDefaults(), view, func(f *form) error {
		location, err := d.Locations.AddLocation(v.ctx, v.actor, readNewLocation(f))
		if err != nil {
			return err
		}
		return v.finishAt("/locations", "Added %s.%s", location.Name, graceCaution(f))
	})
}

func (d *Dashboard) editLocation(v *visit) error {
	at := v.location
	initial := url.Values{"name": {at.Name}, "country": {at.Country}, "pms_location_code": {at.Code}}
	return v.serveEdit(location.DescribeLocation(at), initial, locationview.Edit, func(f *form) error {
		if err := d.Locations.EditLocation(v.ctx, v.actor, at.ULID, readLocationDetails(f), f.seen()); err != nil {
			return err
		}
		return v.finishAt("/locations", "Saved %s.", f.text("name"))
	})
}

func (d *Dashboard) renameCompany(v *visit) error {
	name := v.session.CompanyName
	return v.serveEdit(location.DescribeCompany(name), url.Values{"company": {name}}, locationview.RenameCompany, func(f *form) error {
		if err := d.Locations.RenameCompany(v.ctx, v.actor, f.text("company"), f.seen()); err != nil {
			return err
		}
		return v.finishAt("/locations", "The company is now %s.", f.text("company"))
	})
}

func (d *Dashboard) chooseLocation(v *visit) error {
	item := ui.NavItemFor(v.query("for"))
	if sole := v.session.SoleLocation; sole.ID != 0 {
		return v.redirect(item.Href(sole.ULID))
	}
	matches, err := d.Locations.LocationNames(v.ctx, v.actor, v.query("q"))
	if err != nil {
		return err
	}
	return v.render(locationview.Choose(item, matches))
}

// suggestedGraceDays is what the forms offer. The engine and the commands default to none.
const suggestedGraceDays = "5"

func (v *visit) newLocationDefaults() url.Values {
	initial := url.Values{"country": {domain.DefaultCountry}, policyview.GraceField: {suggestedGraceDays}, "gate": {"keypad"}}
	v.followGrace(initial)
	return initial
}

// graceCaution ends the message about a new location, since without JavaScript its form could not warn.
func graceCaution(f *form) string {
	if days, err := strconv.Atoi(f.text(policyview.GraceField)); err == nil && days == 0 && f.text("like") == "" {
		return " " + policyview.NoGraceWarning(domain.Place{Country: cmp.Or(f.text("country"), domain.DefaultCountry)})
	}
	return ""
}

func readLocationDetails(f *form) location.Details {
	return location.Details{Name: f.text("name"), Country: f.text("country"), Code: f.text("pms_location_code"), Relabel: f.checked("relabel")}
}

func readNewLocation(f *form) location.NewLocation {
	in := location.NewLocation{
		Details: readLocationDetails(f),
		Policy:  location.PolicyText{"timezone": f.text("timezone"), "grace_period_days": f.text("grace_period_days")},
	}
	if in.Like = f.text("like"); in.Like != "" {
		delete(in.Policy, "grace_period_days")
	}
	const name = "Main gate"
	has := f.text("gate")
	if has == "keypad" || has == "both" {
		in.Keypad = name
	}
	in.NeedsSerial = has == "lock" || has == "both"
	if in.NeedsSerial || f.checked("has_gate") { // which scripts written for earlier versions send
		in.Gate, in.Serial = name, f.text("gate_serial")
	}
	return in
}
