package dashboard

import (
	"github.com/go-chi/chi/v5"

	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/report/activity"
	activityview "hasp/views/activity"
	"hasp/views/opening"
)

const recentOpenings = 5

func (d *Dashboard) openingRoutes(r chi.Router) {
	r.Get(opening.Path, d.allow(permission.Read, d.listOpenings))
}

func (d *Dashboard) listOpenings(v *visit) error {
	listing, err := d.Activity.Openings(v.ctx, v.actor, activity.OpeningQuery{
		Location: v.location.ID, UnitULID: v.query("unit"), TenantULID: v.query("tenant"),
		FailedOnly: v.query("result") == activityview.Failed, Before: domain.AccessLogID(v.before()), Size: pageSize,
	})
	if err != nil {
		return err
	}
	topics, err := d.Activity.Topics(v.ctx, v.actor)
	if err != nil {
		return err
	}
	return v.render(activityview.Openings(listing, topics))
}

// latestOpenings returns the few that the page of a unit or tenant shows.
func (v *visit) latestOpenings(q activity.OpeningQuery) (activity.Openings, error) {
	q.Size = recentOpenings
	return v.d.Activity.Openings(v.ctx, v.actor, q)
}
