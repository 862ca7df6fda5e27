package dashboard

import (
	"strconv"

	"github.com/go-chi/chi/v5"

	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/identity/permission"
	"hasp/internal/report/activity"
	activityview "hasp/views/activity"
)

func (d *Dashboard) activityRoutes(r chi.Router) {
	r.Get("/activity", d.allow(permission.Read, d.listActivity))
	r.Get("/activity/export", d.allow(permission.Read, d.exportActivity))
	r.Get(activityview.OverridesPath, d.watched(d.listOverrides))
	r.Get("/activity/{activity}", d.allow(permission.Read, d.showActivity))
}

func (v *visit) activityQuery() (activity.Query, error) {
	q := activity.Query{Topic: domain.Topic(v.query("topic")), Person: v.query("person"), Before: domain.ActivityID(v.before()), Size: pageSize}
	if v.query("location") != "" { // someone with one location also sees what concerns the whole company
		q.Location = v.location.ID
	}
	var err error
	q.Period, err = v.period()
	return q, err
}

// period reads ?from= and ?to=.
func (v *visit) period() (activity.Period, error) {
	f := v.asked()
	period := activity.Period{First: f.date("from"), Last: f.date("to")}
	return period, f.err()
}

func (d *Dashboard) listOverrides(v *visit) error {
	period, err := v.period()
	if err != nil {
		return err
	}
	overrides, err := d.Activity.Overrides(v.ctx, v.actor, activity.OverrideQuery{
		Location: v.location.ULID, Kind: access.OverrideKind(v.query("kind")), Page: v.page(), Period: period,
	})
	if err != nil {
		return err
	}
	return v.render(activityview.Overrides(overrides))
}

func (d *Dashboard) listActivity(v *visit) error {
	q, err := v.activityQuery()
	if err != nil {
		return err
	}
	log, err := d.Activity.List(v.ctx, v.actor, q)
	if err != nil {
		return err
	}
	topics, err := d.Activity.Topics(v.ctx, v.actor)
	if err != nil {
		return err
	}
	return v.render(activityview.Page(log, topics))
}

func (d *Dashboard) showActivity(v *visit) error {
	id, _ := strconv.ParseInt(v.param("activity"), 10, 64) // no entry is numbered zero
	entry, err := d.Activity.Entry(v.ctx, v.actor, domain.ActivityID(id), v.page())
	if err != nil {
		return err
	}
	return v.render(activityview.Entry(entry, v.page()))
}
