package dashboard

import (
	"strconv"

	"github.com/go-chi/chi/v5"

	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/report/activity"
	activityview "hasp/views/activity"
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
