package dashboard

import (
	"github.com/go-chi/chi/v5"

	"hasp/internal/identity/permission"
	guideview "hasp/views/guide"
)

func (d *Dashboard) guideRoutes(r chi.Router) {
	r.Get("/guide", d.allow(permission.Read, func(v *visit) error { return v.render(guideview.Page()) }))
}
