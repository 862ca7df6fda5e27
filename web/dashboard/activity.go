package dashboard

import (
	"strconv"

	"github.com/go-chi/chi/v5"

	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/report/activity"
	activityview "hasp/views/activity"
	"hasp/views/opening"
)

func (d *Dashboard) activityRoutes(r chi.Router) {
	r.Get("/activity", d.allow(permission.Read, d.listActivity))
	r.Get("/activity/{activity}", d.allow(permission.Read, d.showActivity))
}

func (d *Dashboard) listActivity(v *visit) error {
	q := activity.Query{Topic: domain.Topic(v.query("topic")), Person: v.query("person"), Before: activityID(v.query("before")), Size: pageSize}
	if v.query("location") != "" { // someone with one location also sees what concerns the whole company
		q.Location = v.location.ID
	}
	log, err := d.Activity.List(v.ctx, v.actor, q)
	if err != nil {
		return err
	}
	return v.render(activityview.Page(log))
}

func (d *Dashboard) showActivity(v *visit) error {
	entry, err := d.Activity.Entry(v.ctx, v.actor, activityID(v.param("activity")), v.page())
	if err != nil {
		return err
	}
	return v.render(activityview.Entry(entry, v.page()))
}

// activityID reads anything but a number as no entry.
func activityID(s string) domain.ActivityID {
	id, _ := strconv.ParseInt(s, 10, 64)
	return domain.ActivityID(id)
}

const recentOpenings = 5

func (d *Dashboard) openingRoutes(r chi.Router) {
	r.Get(opening.Path, d.allow(permission.Read, d.listOpenings))
}

func (d *Dashboard) listOpenings(v *visit) error {
	before, _ := strconv.ParseInt(v.query("before"), 10, 64) // anything else is the first page
	listing, err := d.Activity.Openings(v.ctx, v.actor, activity.OpeningQuery{
		Location: v.location.ID, UnitULID: v.query("unit"), TenantULID: v.query("tenant"),
		FailedOnly: v.query("result") == activityview.Failed, Before: domain.AccessLogID(before), Size: pageSize,
	})
	if err != nil {
		return err
	}
	return v.render(activityview.Openings(listing))
}

// latestOpenings returns the few that the page of a unit or tenant shows.
func (v *visit) latestOpenings(q activity.OpeningQuery) (activity.Openings, error) {
	q.Size = recentOpenings
	return v.d.Activity.Openings(v.ctx, v.actor, q)
}
