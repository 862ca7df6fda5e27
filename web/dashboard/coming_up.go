package dashboard

import (
	"github.com/go-chi/chi/v5"

	"hasp/internal/base/civil"
	"hasp/internal/base/fault"
	"hasp/internal/report/comingup"
	outlookview "hasp/views/outlook"
)

func (d *Dashboard) comingUpRoutes(r chi.Router) {
	r.Get("/coming-up", d.watched(d.showComingUp))
}

func (d *Dashboard) showComingUp(v *visit) error {
	day, err := civil.Parse(v.query("day"))
	if err != nil {
		return fault.Field("day", "%v", err)
	}
	query := comingup.Query{Location: v.location, List: comingup.List(v.query("list")), Day: day, Page: v.page()}
	if v.query("rows") == "print" {
		query.Page.Size = outlookview.PrintRows
	}
	o, err := d.ComingUp.Outlook(v.ctx, v.actor, query)
	if err != nil {
		return err
	}
	return v.render(outlookview.Page(o))
}
