package dashboard

import (
	"net/url"

	"github.com/go-chi/chi/v5"

	"hasp/internal/auth"
	"hasp/internal/facility"
	locationview "hasp/views/location"
	"hasp/views/ui"
)

func (d *Dashboard) locationRoutes(r chi.Router) {
	r.Get("/locations/choose", d.allow(auth.Read, d.chooseLocation))
}

func (d *Dashboard) chooseLocation(v *visit) error {
	item := ui.NavItemFor(v.query("for"))
	if sole := v.session.SoleLocation; sole.ID != 0 {
		return v.redirect(item.Href(sole.ULID))
	}
	matches, err := d.Facilities.LocationNames(v.ctx, v.actor, v.query("q"))
	if err != nil {
		return err
	}
	return v.render(locationview.Choose(item, matches))
}

func newLocationDefaults() url.Values {
	return url.Values{"country": {"US"}, "grace_period_days": {"0"}, "has_gate": {"true"}}
}

func readLocationDetails(f *form) facility.Details {
	return facility.Details{Name: f.text("name"), Country: f.text("country"), Code: f.text("pms_location_code")}
}

func readNewLocation(f *form) facility.NewLocation {
	in := facility.NewLocation{
		Details: readLocationDetails(f),
		Policy:  facility.PolicyText{"timezone": f.text("timezone"), "grace_period_days": f.text("grace_period_days")},
	}
	if f.checked("has_gate") {
		in.Gate = "Main gate"
	}
	return in
}
