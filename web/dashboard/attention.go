package dashboard

import (
	"strconv"
	"time"

	"github.com/go-chi/chi/v5"

	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/report/attention"
	attentionview "hasp/views/attention"
)

func (d *Dashboard) attentionRoutes(r chi.Router) {
	r.Get("/attention", d.watched(d.listAttention))
	r.Get("/locations/{location}/clock", d.allow(permission.Read, d.showClockJump))
	r.Post("/locations/{location}/clock/take-back", d.allow(permission.Manage, d.takeBackClockJump))
	r.Post("/locations/{location}/clock/leave", d.allow(permission.Manage, d.leaveClockJump))
	r.Post("/locations/{location}/attention/snooze", d.allow(permission.Manage, d.snooze(attention.SnoozeLength, "Snoozed for a week.")))
	r.Post("/locations/{location}/attention/wake", d.allow(permission.Manage, d.snooze(0, "It is back on the list.")))
}

func (d *Dashboard) listAttention(v *visit) (err error) {
	locations, total := []domain.Location{v.location}, 1
	if v.location.ID == 0 {
		if locations, total, err = d.Locations.Locations(v.ctx, v.actor, v.pageOfLocations()); err != nil {
			return err
		}
	}
	list, err := d.Attention.At(v.ctx, v.actor, locations...)
	if err != nil {
		return err
	}
	from, _ := strconv.Atoi(v.query("from"))
	return v.render(attentionview.Page(attentionview.Listing{
		List: list, ShowSnoozed: v.query("show") == "snoozed", From: max(from, 0), Locations: v.pageOfLocations(), LocationCount: total,
	}))
}

func (d *Dashboard) snooze(length time.Duration, done string) handler {
	return func(v *visit) error {
		if err := d.Attention.Snooze(v.ctx, v.actor, v.location.ULID, v.form().text("item"), length); err != nil {
			return err
		}
		return v.finish("/attention", "%s", done)
	}
}
