package dashboard

import (
	"net/url"
	"time"

	"github.com/go-chi/chi/v5"

	"hasp/internal/base/civil"
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/identity/permission"
	"hasp/internal/manage/unit"
	"hasp/internal/report/units"
	unitview "hasp/views/unit"
)

func (d *Dashboard) overrideRoutes(r chi.Router) {
	d.allowForm(r, "/units/{unit}/override", permission.Manage, d.withUnit(d.setOverride))
	d.allowForm(r, "/units/{unit}/override/remove", permission.Manage, d.confirm(unit.RemoveOverride(), unitview.Confirmation{
		Title: "Remove the override on %s?", Submit: "Remove override", Text: "The checklist decides again, from the facts.",
	}, "The override is removed."))
}

func (d *Dashboard) setOverride(v *visit, u *units.Detail) error {
	initial := url.Values{"kind": {string(access.ExemptOverride)}, "lasts": {unitview.LastsAnHour}}
	if v.query("kind") == string(access.LockoutOverride) {
		initial = url.Values{"kind": {string(access.LockoutOverride)}}
	}
	// A lockout can take access away, and a let-in can open an auction. The form shows each warning while its kind is chosen.
	preview := unit.SetOverride(access.Override{Kind: access.LockoutOverride}, "preview")
	if u.Auction && !u.OpensForTenant() {
		preview = unit.SetOverride(access.Override{Kind: access.ExemptOverride}, "preview")
	}
	return d.serveUnitForm(v, u, unitForm{
		initial: initial, preview: &preview, view: unitview.Override, done: "The override is set.",
		read: func(f *form) unit.Action {
			note := parseField(f, "note", func(typed string) (string, error) { return text.Line(typed, domain.MaxNoteLength) })
			return unit.SetOverride(access.Override{Kind: access.OverrideKind(f.text("kind")), Until: readOverrideEnd(f, u)}, note)
		},
	})
}

func readOverrideEnd(f *form, unit *units.Detail) time.Time {
	zone := unit.Place.Zone
	if f.text("until") != "" {
		return f.dateTime("until", zone)
	}
	switch f.text("lasts") {
	case unitview.LastsAnHour:
		return unit.Now.Add(time.Hour).Truncate(time.Second)
	case unitview.LastsADay:
		return unit.Now.Add(24 * time.Hour).Truncate(time.Second)
	case unitview.LastsToday:
		return civil.Of(unit.Now, zone).AddDays(1).Start(zone)
	case "":
	default:
		f.problems.Add("lasts", "Choose how long it lasts.")
	}
	return time.Time{}
}
