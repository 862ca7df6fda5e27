package dashboard

import (
	"cmp"
	"net/http"

	"github.com/go-chi/chi/v5"

	"hasp/internal/identity/permission"
)

// handler answers a request, or returns the error to be shown instead.
type handler func(*visit) error

// allow serves a route to people with a permission.
// If the URL has a {location} or ?location=, it must be one that they may see, and is in v.location.
func (d *Dashboard) allow(p permission.Permission, h handler) http.HandlerFunc {
	return d.handle(func(v *visit) (err error) {
		if err := v.identify(); err != nil {
			return err
		}
		if v.session.MustEnrol() {
			return v.redirect(twoStepPath)
		}
		if err := v.actor.Require(p); err != nil {
			return err
		}
		if ulid := cmp.Or(v.param("location"), v.query("location")); ulid != "" && ulid != v.location.ULID {
			if v.location, err = d.Locations.Location(v.ctx, v.actor, ulid); err != nil {
				return err
			}
		}
		return v.run(h)
	})
}

// allowForm serves a form's handler for both showing and sending it.
func (d *Dashboard) allowForm(r chi.Router, pattern string, p permission.Permission, h handler) {
	getAndPost(r, pattern, d.allow(p, h))
}

// enrolling serves a route to anyone signed in, even while they must set up a second factor.
func (d *Dashboard) enrolling(h handler) http.HandlerFunc {
	return d.handle(func(v *visit) error {
		if err := v.identify(); err != nil {
			return err
		}
		return v.run(h)
	})
}

// public serves a route to anyone.
func (d *Dashboard) public(h handler) http.HandlerFunc {
	return d.handle(func(v *visit) error { return v.run(h) })
}

// refuse answers every request with the same error.
func (d *Dashboard) refuse(err error) http.HandlerFunc {
	return d.handle(func(*visit) error { return err })
}

func (d *Dashboard) handle(h handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Vary", "HX-Request, HX-Target")
		v := &visit{d: d, w: w, r: r, ctx: r.Context(), values: r.URL.Query()}
		err := storable(r.URL.Path, v.values)
		if err == nil {
			err = h(v)
		}
		if err != nil {
			v.fail(err)
		}
	}
}

func getAndPost(r chi.Router, pattern string, h http.HandlerFunc) {
	r.Get(pattern, h)
	r.Post(pattern, h)
}
