package dashboard

import (
	"github.com/go-chi/chi/v5"

	"hasp/internal/auth"
	guideview "hasp/views/guide"
)

func (d *Dashboard) guideRoutes(r chi.Router) {
	r.Get("/guide", d.allow(auth.Read, func(v *visit) error { return v.render(guideview.Page()) }))
}
