package dashboard

import (
	"github.com/go-chi/chi/v5"

	"hasp/internal/attention"
	"hasp/internal/store"
	"hasp/internal/units"
	"hasp/views/overview"
)

const locationsPerPage = 8

func (d *Dashboard) overviewRoutes(r chi.Router) {
	r.Get("/", d.watched(d.overview))
}

func (d *Dashboard) overview(v *visit) error {
	counts, list, err := d.survey(v)
	if err != nil {
		return err
	}
	troubles, err := d.syncTroubles(v)
	if err != nil {
		return err
	}
	return v.render(overview.Page(counts, list, v.pageOfLocations(), troubles))
}

// survey counts the units of a page of locations, and finds what needs attention at them.
func (d *Dashboard) survey(v *visit) (units.Overview, attention.List, error) {
	counts, err := d.Units.Overview(v.ctx, v.actor, v.location.ULID, v.pageOfLocations())
	if err != nil {
		return counts, attention.List{}, err
	}
	locations := make([]store.Location, len(counts.Locations))
	for i, l := range counts.Locations {
		locations[i] = l.Location
	}
	list, err := d.Attention.At(v.ctx, v.actor, locations...)
	return counts, list, err
}

func (v *visit) pageOfLocations() store.Page {
	return store.Page{Number: v.page().Number, Size: locationsPerPage}
}
