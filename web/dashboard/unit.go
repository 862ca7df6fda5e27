package dashboard

import (
	"github.com/go-chi/chi/v5"

	"hasp/internal/domain"
	"hasp/internal/explain"
	"hasp/internal/identity/permission"
	"hasp/internal/manage/unit"
	"hasp/internal/report/activity"
	"hasp/internal/report/units"
	"hasp/views/impact"
	"hasp/views/ui"
	unitview "hasp/views/unit"
)

const recentHistory = 8

func (d *Dashboard) unitRoutes(r chi.Router) {
	r.Get("/units/{unit}", d.allow(permission.Read, d.withUnit(d.showUnit)))
	r.Get("/units/{unit}/history", d.allow(permission.Read, d.withUnit(d.showUnitHistory)))
	r.Post("/units/{unit}/re-evaluate", d.allow(permission.Read, d.withUnit(d.reEvaluate)))
}

// withUnit loads the {unit} of the path for a handler.
func (d *Dashboard) withUnit(h func(*visit, *units.Detail) error) handler {
	return func(v *visit) error {
		unit, err := d.UnitReports.Detail(v.ctx, v.actor, v.param("unit"))
		if err != nil {
			return err
		}
		v.location = unit.Household.Location
		return h(v, unit)
	}
}

func (d *Dashboard) showUnit(v *visit, unit *units.Detail) (err error) {
	page := unitview.PageData{Detail: unit}
	page.MayLetIn = v.actor.RequireLetIn(v.company()) == nil && unit.Household.DeskCanLetIn(unit.Now)
	if page.Notes, err = d.Notes.On(v.ctx, unit.ID, unit.TenantID, recentNotes); err != nil {
		return err
	}
	if !unit.Doubt.IsZero() {
		if page.Doubted, err = d.Units.FormerTenant(v.ctx, &unit.Unit); err != nil {
			return err
		}
	}
	if page.History, err = d.UnitReports.History(v.ctx, unit, domain.Page{Number: 1, Size: recentHistory}); err != nil {
		return err
	}
	if page.Gate, err = d.GateReports.OfUnit(v.ctx, &unit.Unit); err != nil {
		return err
	}
	if page.Openers, err = d.Accounts.Openers(v.ctx, v.actor, &unit.Unit); err != nil {
		return err
	}
	if page.SyncTroubles, err = d.syncTroubles(v); err != nil {
		return err
	}
	if page.Openings, err = v.latestOpenings(activity.OpeningQuery{UnitULID: unit.ULID}); err != nil {
		return err
	}
	if page.Statement, err = d.Ledgers.Statement(v.ctx, v.actor, unit.ULID, recentEntries); err != nil {
		return err
	}
	return v.render(unitview.Page(page))
}

func (d *Dashboard) showUnitHistory(v *visit, unit *units.Detail) error {
	entries, err := d.UnitReports.History(v.ctx, unit, v.page())
	if err != nil {
		return err
	}
	return v.render(unitview.HistoryPage(unit, entries, v.page()))
}

func (d *Dashboard) reEvaluate(v *visit, u *units.Detail) error {
	plan, err := d.Units.Do(v.ctx, v.actor, u.ULID, unit.ReEvaluate(), unit.Seen{})
	if err != nil {
		return err
	}
	if len(plan.Units) > 0 {
		return v.finish(unitview.URL(u.ULID), "Re-evaluated. %s", impact.Summary(plan))
	}
	standing := explain.Phrase(u.Decision.Outcome)
	if u.Archived() {
		standing = "archived"
	}
	return v.finish(unitview.URL(u.ULID), "Nothing changed: %s is still %s. Re-evaluating fetched no new facts; these were last confirmed %s.",
		u.Name, standing, ui.Ago(u.Now, u.LastSyncedAt))
}
