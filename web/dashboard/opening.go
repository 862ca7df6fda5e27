package dashboard

import (
	"strconv"

	"github.com/go-chi/chi/v5"

	"hasp/internal/identity/permission"
	"hasp/internal/source/openings"
	"hasp/internal/store"
	activityview "hasp/views/activity"
	"hasp/views/opening"
)

const recentOpenings = 5

func (d *Dashboard) openingRoutes(r chi.Router) {
	r.Get(opening.Path, d.allow(permission.Read, d.listOpenings))
}

func (d *Dashboard) listOpenings(v *visit) error {
	before, _ := strconv.ParseInt(v.query("before"), 10, 64) // anything else is the first page
	listing, err := openings.List(v.ctx, d.DB, v.actor, openings.Query{
		Location: v.location.ID, UnitULID: v.query("unit"), TenantULID: v.query("tenant"),
		FailedOnly: v.query("result") == activityview.Failed, Before: store.AccessLogID(before), Size: pageSize,
	})
	if err != nil {
		return err
	}
	return v.render(activityview.Openings(listing))
}

// latestOpenings returns the few that the page of a unit or tenant shows.
func (v *visit) latestOpenings(q openings.Query) (openings.Listing, error) {
	q.Size = recentOpenings
	return openings.List(v.ctx, v.d.DB, v.actor, q)
}
