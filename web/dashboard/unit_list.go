package dashboard

import (
	"net/url"
	"slices"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"hasp/internal/base/fault"
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/domain/fact"
	"hasp/internal/identity/permission"
	"hasp/internal/manage/unit"
	"hasp/internal/report/units"
	"hasp/views/ui"
	unitview "hasp/views/unit"
)

func (d *Dashboard) unitListRoutes(r chi.Router) {
	r.Get("/units", d.watched(d.listUnits))
	d.allowForm(r, "/locations/{location}/units/new", permission.Manage, d.addUnits)
}

func (d *Dashboard) listUnits(v *visit) error {
	query, err := v.unitQuery()
	if err != nil {
		return err
	}
	if v.query("view") == unitview.TilesView {
		query.Page.Size = doorsPerPage
	}
	list, err := d.UnitReports.List(v.ctx, v.actor, query)
	if err != nil {
		return err
	}
	troubles, err := d.syncTroubles(v)
	if err != nil {
		return err
	}
	return v.render(unitview.List(list, query.Page, v.bulkButtons(), troubles))
}

// unitQuery reads the unit list's filters from the URL.
func (v *visit) unitQuery() (units.Query, error) {
	q := units.Query{
		Location: v.location, Zone: v.query("zone"), Order: domain.UnitOrder(v.query("sort")), Page: v.page(),
		Filter: domain.UnitFilter{
			Reason: access.Reason(v.query("reason")), Source: domain.SourceType(v.query("source")),
			Size: domain.TidySize(v.query("size")), Search: v.query("q"), Archived: v.query("archived") == "true",
		},
	}
	var problems fault.Fields
	refuseUnless := func(known bool, name string) {
		if !known && v.query(name) != "" {
			problems.Add(name, "%q is not a value that %s can have.", v.query(name), name)
		}
	}
	switch state := access.State(v.query("state")); {
	case state == unitview.NoState:
		q.Filter.State = fact.Set(access.StateNone)
	case state != "":
		q.Filter.State = fact.Set(state)
		refuseUnless(slices.Contains(access.States, state), "state")
	}
	refuseUnless(slices.ContainsFunc(access.Reasoned, func(o access.Outcome) bool { return o.Reason() == q.Filter.Reason }), "reason")
	refuseUnless(slices.Contains([]domain.SourceType{domain.Standalone, domain.Push, domain.Pull}, q.Filter.Source), "source")
	refuseUnless(q.Order.Valid(), "sort")
	return q, problems.Err()
}

func (d *Dashboard) addUnits(v *visit) error {
	site, err := d.Hardware.Site(v.ctx, v.actor, v.location.ULID)
	if err != nil {
		return err
	}
	view := func(f *ui.Form) templ.Component { return unitview.Add(f, site.Location, site.Zones) }
	return v.serveForm(url.Values{"zone": {site.DefaultZone().ULID}}, view, func(f *form) error {
		in := unit.NewUnits{First: f.line("name"), Last: f.line("through"), Zone: f.text("zone")}
		if err := f.err(); err != nil {
			return err
		}
		plan, err := d.Units.Add(v.ctx, v.actor, v.location.ULID, in)
		if err != nil {
			return err
		}
		message := "Added " + text.Count(len(plan.Results), "unit") + "."
		if plan.Results[0].Unit.After.Decision.Outcome == access.NoHardware {
			message += " Pair a lock, or give the zone a gate, before they have a state."
		}
		return v.finish("/units?location="+v.location.ULID, "%s", message)
	})
}
