package dashboard

import (
	"github.com/go-chi/chi/v5"

	"hasp/internal/auth"
	"hasp/internal/civil"
	"hasp/internal/fault"
	"hasp/internal/outlook"
	outlookview "hasp/views/outlook"
)

func (d *Dashboard) comingUpRoutes(r chi.Router) {
	r.Get("/coming-up", d.allow(auth.Read, d.showComingUp))
}

func (d *Dashboard) showComingUp(v *visit) error {
	day, err := civil.Parse(v.query("day"))
	if err != nil {
		return fault.Field("day", "%v", err)
	}
	query := outlook.Query{Location: v.location, List: outlook.List(v.query("list")), Day: day, Page: v.page()}
	if v.query("rows") == "print" {
		query.Page.Size = outlookview.PrintRows
	}
	o, err := d.Outlook.Outlook(v.ctx, v.actor, query)
	if err != nil {
		return err
	}
	return v.render(outlookview.Page(o))
}
