package dashboard

import (
	"github.com/go-chi/chi/v5"

	"hasp/internal/identity/permission"
	"hasp/views/clock"
)

func (d *Dashboard) clockRoutes(r chi.Router) {
	r.Get("/locations/{location}/clock", d.allow(permission.Read, d.showClockJump))
	r.Post("/locations/{location}/clock/take-back", d.allow(permission.Manage, d.takeBackClockJump))
	r.Post("/locations/{location}/clock/leave", d.allow(permission.Manage, d.leaveClockJump))
}

func (d *Dashboard) showClockJump(v *visit) error {
	review, err := d.ClockJumps.Review(v.ctx, v.actor, v.location.ULID)
	if err != nil {
		return err
	}
	if review.LocationID == 0 {
		return v.finishAt("/attention?location="+v.location.ULID, "No jump of the clock is waiting.")
	}
	return v.render(clock.Jump(review))
}

func (d *Dashboard) takeBackClockJump(v *visit) error {
	if err := d.ClockJumps.TakeBack(v.ctx, v.actor, v.location.ULID, v.form().text("digest")); err != nil {
		return err
	}
	return v.finishAt("/attention?location="+v.location.ULID, "Taken back.")
}

func (d *Dashboard) leaveClockJump(v *visit) error {
	if err := d.ClockJumps.Leave(v.ctx, v.actor, v.location.ULID); err != nil {
		return err
	}
	return v.finishAt("/attention?location="+v.location.ULID, "Nothing was changed.")
}
