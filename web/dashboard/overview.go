package dashboard

import (
	"github.com/go-chi/chi/v5"

	"hasp/internal/report/overview"
	overviewview "hasp/views/overview"
)

func (d *Dashboard) overviewRoutes(r chi.Router) {
	r.Get("/", d.watched(d.overview))
}

func (d *Dashboard) overview(v *visit) error {
	if v.location.ID != 0 {
		return d.showDay(v)
	}
	portfolio, err := d.Overview.Portfolio(v.ctx, v.actor, overview.Order(v.query("sort")), v.page())
	if err != nil {
		return err
	}
	return v.render(overviewview.Portfolio(portfolio, v.page()))
}

func (d *Dashboard) showDay(v *visit) error {
	day, err := d.Overview.Day(v.ctx, v.actor, v.location.ULID, v.snoozingSince())
	if err != nil {
		return err
	}
	troubles, err := d.syncTroubles(v)
	if err != nil {
		return err
	}
	return v.render(overviewview.Day(day, troubles))
}
