package dashboard

import (
	"github.com/go-chi/chi/v5"

	"hasp/internal/domain"
	"hasp/views/overview"
)

const locationsPerPage = 8

func (d *Dashboard) overviewRoutes(r chi.Router) {
	r.Get("/", d.watched(d.overview))
}

func (d *Dashboard) overview(v *visit) error {
	counts, err := d.UnitReports.Overview(v.ctx, v.actor, v.location.ULID, v.pageOfLocations())
	if err != nil {
		return err
	}
	locations := make([]domain.Location, len(counts.Locations))
	for i, l := range counts.Locations {
		locations[i] = l.Location
	}
	needed, err := d.Attention.At(v.ctx, v.actor, locations...)
	if err != nil {
		return err
	}
	troubles, err := d.syncTroubles(v)
	if err != nil {
		return err
	}
	return v.render(overview.Page(counts, needed, v.pageOfLocations(), troubles))
}

func (v *visit) pageOfLocations() domain.Page {
	return domain.Page{Number: v.page().Number, Size: locationsPerPage}
}
