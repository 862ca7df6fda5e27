package dashboard

import (
	"net/url"
	"strconv"
	"time"

	"github.com/go-chi/chi/v5"

	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/manage/unit"
	"hasp/internal/report/units"
	unitview "hasp/views/unit"
)

func (d *Dashboard) letInRoutes(r chi.Router) {
	d.allowForm(r, "/units/{unit}/let-in", permission.Read, d.withUnit(d.letIn))
	r.Post("/team/let-in/allow", d.allow(permission.Administer, d.allowLetIn(true, "Support and staff can now let a tenant in for up to an hour.")))
	r.Post("/team/let-in/stop", d.allow(permission.Administer, d.allowLetIn(false, "Only managers can now let a tenant in.")))
}

// company returns the signed-in person's, as far as their session knows it.
func (v *visit) company() domain.Company {
	return domain.Company{ID: v.session.User.CompanyID, Name: v.session.CompanyName, DeskMayLetIn: v.session.DeskMayLetIn}
}

func (d *Dashboard) letIn(v *visit, u *units.Detail) error {
	if err := v.actor.RequireLetIn(v.company()); err != nil {
		return err
	}
	return d.serveUnitForm(v, u, unitForm{
		initial: url.Values{"minutes": {"30"}}, view: unitview.LetIn, done: "They are let in.",
		read: func(f *form) unit.Action {
			minutes, _ := strconv.ParseInt(f.text("minutes"), 10, 16) // anything else is refused as too short or too long
			note := parseField(f, "note", func(typed string) (string, error) { return text.Line(typed, domain.MaxNoteLength) })
			return unit.LetIn(v.actor, time.Duration(minutes)*time.Minute, note)
		},
	})
}

func (d *Dashboard) allowLetIn(allowed bool, done string) handler {
	return func(v *visit) error {
		if err := d.Accounts.AllowLetIn(v.ctx, v.actor, allowed); err != nil {
			return err
		}
		return v.finish("/team", "%s", done)
	}
}
