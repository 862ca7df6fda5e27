package dashboard

import (
	"slices"

	"github.com/go-chi/chi/v5"

	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/report/units"
	walkview "hasp/views/walk"
)

// doorsPerPage is for views that are meant to show a whole ordinary site at once.
const doorsPerPage = 1000

func (d *Dashboard) walkRoutes(r chi.Router) {
	r.Get("/locations/{location}/walk", d.allow(permission.Read, d.walk))
	r.Post("/units/{unit}/overlock", d.allow(permission.Manage, d.setOverlock(true, "%s has its overlock on.")))
	r.Post("/units/{unit}/overlock/remove", d.allow(permission.Manage, d.setOverlock(false, "%s has its overlock off.")))
}

func (d *Dashboard) walk(v *visit) error {
	page, wholeSite := v.page(), v.query("show") == "all"
	if wholeSite || v.query("rows") == "print" {
		page.Size = walkview.PrintRows
	}
	walk, err := d.Overlocks.Walk(v.ctx, v.actor, v.location, wholeSite, page)
	if err != nil {
		return err
	}
	keypads, err := d.Gates.Statuses(v.ctx, v.actor, v.location)
	if err != nil {
		return err
	}
	keypads = slices.DeleteFunc(keypads, func(k domain.KeypadStatus) bool { return k.Link != domain.ByHand || k.Waiting == 0 })
	return v.render(walkview.Page(v.location, walk, page, keypads))
}

func (d *Dashboard) setOverlock(on bool, done string) handler {
	return d.withUnit(func(v *visit, unit *units.Detail) error {
		if err := d.Overlocks.SetOverlock(v.ctx, v.actor, unit.ULID, on); err != nil {
			return err
		}
		return v.finish("/locations/"+unit.Place.ULID+"/walk", done, unit.Name)
	})
}
