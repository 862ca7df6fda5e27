// Package web is Hasp's HTTP server: one router, with each front end beneath it.
package web

import (
	"io"
	"net/http"
	"strings"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"

	"hasp/internal/app"
	"hasp/internal/demo"
	"hasp/static"
	"hasp/web/api"
	"hasp/web/dashboard"
	"hasp/web/hooks"
	"hasp/web/portal"
	"hasp/web/request"
)

// maxBodyBytes is a backstop. Each front end has a lower limit, and says so in its own way.
const maxBodyBytes = 32 << 20

const contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; " +
	"connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// Router returns every route that Hasp serves. Only the dashboard's have sessions. Fakes is nil except in the demo.
func Router(a *app.App, fakes *demo.Fakes) chi.Router {
	r := chi.NewRouter()
	r.Use(
		request.TrustProxies(a.Config.TrustedProxies),
		request.Log(a.Log, a.Metrics.Request),
		request.Recover(a.Log, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusInternalServerError) }),
		secureHeaders(strings.HasPrefix(a.Config.PublicURL, "https://")),
		middleware.RequestSize(maxBodyBytes),
		middleware.GetHead,
	)
	r.Get("/healthz", health(a))
	r.With(middleware.Compress(5)).Get(static.Prefix+"*", static.Serve)
	r.Mount(api.Prefix, api.New(a))
	hooks.Mount(r, a.Sync, a.Log)
	hooks.MountTwilio(r, a.Messages, a.Log)
	portal.Mount(r, a)
	dashboard.New(a, fakes).Mount(r)
	return r
}

func secureHeaders(https bool) func(http.Handler) http.Handler {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			h := w.Header()
			h.Set("Content-Security-Policy", contentSecurityPolicy)
			h.Set("X-Content-Type-Options", "nosniff")
			h.Set("Referrer-Policy", "same-origin")
			h.Set("Cache-Control", "no-store")
			if https {
				h.Set("Strict-Transport-Security", "max-age=31536000")
			}
			next.ServeHTTP(w, r)
		})
	}
}

// health answers 200 while the database can be read.
func health(a *app.App) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if _, err := a.Locations.SetupToken(r.Context()); err != nil {
			a.Log.Error("health check failed", "error", err)
			http.Error(w, "the database cannot be read", http.StatusServiceUnavailable)
			return
		}
		_, _ = io.WriteString(w, "ok\n")
	}
}
