package dashboard

import (
	"github.com/go-chi/chi/v5"

	"hasp/internal/auth"
	"hasp/views/overview"
)

const locationsPerPage = 10

func (d *Dashboard) overviewRoutes(r chi.Router) {
	r.Get("/", d.allow(auth.Read, d.overview))
}

func (d *Dashboard) overview(v *visit) error {
	page := v.page()
	page.Size = locationsPerPage
	counts, err := d.Units.Overview(v.ctx, v.actor, v.location.ULID, page)
	if err != nil {
		return err
	}
	troubles, err := d.syncTroubles(v)
	if err != nil {
		return err
	}
	return v.render(overview.Page(counts, page, troubles))
}
