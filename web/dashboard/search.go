package dashboard

import (
	"github.com/go-chi/chi/v5"

	"hasp/internal/identity/permission"
	"hasp/internal/report/search"
	searchview "hasp/views/search"
)

func (d *Dashboard) searchRoutes(r chi.Router) {
	r.Get("/search", d.allow(permission.Read, d.search))
}

func (d *Dashboard) search(v *visit) error {
	q := search.Query{Typed: v.query("q"), Page: v.page()}
	if v.query("location") != "" {
		q.Within = v.location
	}
	results, err := d.Search.Find(v.ctx, v.actor, q)
	if err != nil {
		return err
	}
	return v.render(searchview.Page(q, results))
}
