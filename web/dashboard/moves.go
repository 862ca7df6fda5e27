package dashboard

import (
	"net/url"
	"slices"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"hasp/internal/apply"
	"hasp/internal/base/civil"
	"hasp/internal/base/fault"
	"hasp/internal/base/text"
	"hasp/internal/domain/fact"
	"hasp/internal/identity/permission"
	"hasp/internal/manage/units"
	"hasp/views/impact"
	"hasp/views/ui"
	unitview "hasp/views/unit"
)

// usualOverlap is how many more days a transfer's form offers in the old unit.
const usualOverlap = 2

func (d *Dashboard) moveRoutes(r chi.Router) {
	d.allowForm(r, "/units/{unit}/transfer", permission.Manage, d.withUnit(d.transfer))
	d.allowForm(r, "/units/{unit}/move-out/undo", permission.Manage, d.withUnit(d.undoMoveOut))
	d.allowForm(r, "/units/{unit}/stay", permission.Manage, d.confirm(units.Stay(), unitview.Confirmation{
		Title: "Keep the tenant in %s?", Submit: "Keep this unit", Text: "They keep their new unit too. This one has no rent until you start it.",
	}, "The tenant stays."))
	d.allowForm(r, unitview.SelectionPath, permission.Read, d.actOnSelection)
}

func (d *Dashboard) transfer(v *visit, unit *units.Detail) error {
	if err := units.Transferable(&unit.Unit); err != nil {
		return err
	}
	vacancies, err := d.Units.Vacancies(v.ctx, v.actor, unit.LocationID)
	if err != nil {
		return err
	}
	read := func(f *form) units.Transfer {
		return units.Transfer{To: f.line("to"), LastDay: f.date("last_day"), Rent: f.money("rent")}
	}
	lastDay := civil.Of(unit.Now, unit.Place.Zone).AddDays(usualOverlap)
	values, foreseen, err := v.previewed(url.Values{"last_day": {lastDay.String()}, "rent": {unit.Billing.Rent.Rent.String()}},
		func(f *form) (*apply.Plan, error) { return d.Units.PreviewTransfer(v.ctx, v.actor, unit.ULID, read(f)) })
	if err != nil {
		return err
	}
	view := func(f *ui.Form, plan *apply.Plan) templ.Component {
		return unitview.Transfer(aboutUnit(f, unit, plan), vacancies)
	}
	return v.serveWarned(values, foreseen, view, func(f *form) error {
		transfer := read(f)
		if err := f.err(); err != nil {
			return err
		}
		plan, err := d.Units.Transfer(v.ctx, v.actor, unit.ULID, transfer, f.seenOfUnit())
		if err != nil {
			return err
		}
		return v.finishAt(unitview.URL(plan.Results[1].Unit.After.ULID), "Transferred. %s stays theirs through %s. %s",
			unit.Name, ui.Date(transfer.LastDay), impact.Summary(plan))
	})
}

func (d *Dashboard) undoMoveOut(v *visit, unit *units.Detail) error {
	action := units.UndoMoveOut()
	return d.serveUnitForm(v, unit, unitForm{
		foreseen: &action, view: unitview.UndoMoveOut, done: "The move-out is undone.",
		read: func(*form) units.Action { return action },
	})
}

func (d *Dashboard) actOnSelection(v *visit) error {
	values := v.values
	if v.posted() {
		values = v.r.PostForm
	}
	at := slices.IndexFunc(unitview.BulkActions, func(a unitview.BulkAction) bool { return a.Name == values.Get("do") })
	if at < 0 {
		return fault.New(fault.Invalid, "Select some units on the list, and choose what to do with them.")
	}
	bulk := unitview.BulkActions[at]
	plans, err := d.Units.PreviewMany(v.ctx, v.actor, values["unit"], bulk.Action)
	if err != nil {
		return err
	}
	view := func(f *ui.Form) templ.Component { return unitview.Selection(f, bulk, plans) }
	return v.serveForm(values, view, func(f *form) error {
		var digest fact.Value[string]
		if f.Has("digest") {
			digest = fact.Set(f.Get("digest"))
		}
		done, err := d.Units.DoMany(v.ctx, v.actor, values["unit"], bulk.Action, digest)
		if err != nil {
			return err
		}
		all := done.Merged()
		return v.finish("/units", "%s of %s changed. %s", text.Number(all.Counts().Changed), text.Count(len(all.Results), "unit"), impact.Summary(all))
	})
}
