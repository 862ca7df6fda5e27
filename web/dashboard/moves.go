package dashboard

import (
	"net/url"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"hasp/internal/base/civil"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/manage/unit"
	"hasp/internal/report/units"
	"hasp/views/impact"
	"hasp/views/ui"
	unitview "hasp/views/unit"
)

// defaultOverlap is how many more days a transfer's form offers in the old unit.
const defaultOverlap = 2

func (d *Dashboard) moveRoutes(r chi.Router) {
	d.allowForm(r, "/units/{unit}/transfer", permission.Manage, d.withUnit(d.transfer))
	d.allowForm(r, "/units/{unit}/move-out/undo", permission.Manage, d.withUnit(d.undoMoveOut))
	d.allowForm(r, "/units/{unit}/stay", permission.Manage, d.confirm(unit.Stay(), unitview.Confirmation{
		Title: "Keep the tenant in %s?", Submit: "Keep this unit", Text: "They keep their new unit too. This one has no rent until you start it.",
	}, "The tenant stays."))
	d.allowForm(r, unitview.SelectionPath, permission.Read, d.actOnSelection)
}

func (d *Dashboard) transfer(v *visit, u *units.Detail) error {
	if err := unit.Transferable(&u.Unit); err != nil {
		return err
	}
	vacancies, err := d.UnitReports.Vacancies(v.ctx, v.actor, u.LocationID)
	if err != nil {
		return err
	}
	read := func(f *form) unit.Transfer {
		return unit.Transfer{To: f.line("to"), LastDay: f.date("last_day"), Rent: f.money("rent")}
	}
	lastDay := civil.Of(u.Now, u.Place.Zone).AddDays(defaultOverlap)
	values, preview, err := v.previewed(url.Values{"last_day": {lastDay.String()}, "rent": {u.Billing.Rent.Latest().Rent.String()}},
		func(f *form) (*domain.Impact, error) { return d.Units.PreviewTransfer(v.ctx, v.actor, u.ULID, read(f)) })
	if err != nil {
		return err
	}
	view := func(f *ui.Form) templ.Component {
		return unitview.Transfer(aboutUnit(f, u, preview), vacancies)
	}
	return v.serveForm(values, view, func(f *form) error {
		transfer := read(f)
		if err := f.err(); err != nil {
			return err
		}
		plan, err := d.Units.Transfer(v.ctx, v.actor, u.ULID, transfer, f.seenOfUnit())
		if err != nil {
			return err
		}
		return v.finishAt(unitview.URL(plan.Results[1].Unit.After.ULID), "Transferred. %s stays theirs through %s. %s",
			u.Name, ui.Date(transfer.LastDay, u.Place), impact.Summary(plan))
	})
}

func (d *Dashboard) undoMoveOut(v *visit, u *units.Detail) error {
	action := unit.UndoMoveOut()
	return d.serveUnitForm(v, u, unitForm{
		preview: &action, view: unitview.UndoMoveOut, done: "The move-out is undone.",
		read: func(*form) unit.Action { return action },
	})
}
