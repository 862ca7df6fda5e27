// Package api is the partner and app API. openapi.json describes it, and tests hold the two together.
package api

import (
	"cmp"
	"compress/gzip"
	_ "embed"
	"net/http"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"
	"github.com/go-chi/httprate"

	"hasp/internal/app"
	"hasp/internal/base/fault"
	"hasp/internal/domain/logkey"
	"hasp/internal/identity/apitoken"
	"hasp/web/request"
)

// Prefix is where the API is mounted.
const Prefix = "/api/v2"

// Document is the OpenAPI document.
//
//go:embed openapi.json
var Document []byte

type api struct {
	*app.App
	limiter *httprate.RateLimiter
}

// New returns the API's routes, to be mounted at Prefix.
func New(install *app.App) chi.Router {
	a := &api{App: install, limiter: httprate.NewRateLimiter(install.Config.APIRate, time.Minute)}
	person, tenant := apitoken.Bearer.RequirePerson, apitoken.Bearer.RequireTenant

	r := chi.NewRouter()
	r.Use(request.Recover(a.Log, a.open(refuse(errInternal))))
	r.NotFound(a.open(refuse(fault.New(fault.NotFound, "No such route. They are listed at %s/openapi.json.", Prefix))))
	r.MethodNotAllowed(a.open(wrongMethod(r)))
	r.Get("/health", a.open(health))
	r.Get("/openapi.json", serveDocument)

	r.Get("/units", a.guard(scope(apitoken.ReadUnits), a.listUnits))
	r.Post("/units", a.guard(scope(apitoken.WriteUnits), withBody(a.createUnit)))
	r.Patch("/units", a.guard(scope(apitoken.WriteUnits), withBody(a.pushUnits)))
	r.Get("/units/{unit_id}", a.guard(scope(apitoken.ReadUnits), a.showUnit))
	r.Patch("/units/{unit_id}", a.guard(scope(apitoken.WriteUnits), withBody(a.updateUnit)))
	r.Get("/units/{unit_id}/explanation", a.guard(scope(apitoken.ReadUnits), a.explainUnit))
	r.Put("/units/{unit_id}/tenancy", a.guard(scope(apitoken.WriteUnits), withBody(a.moveIn)))
	r.Delete("/units/{unit_id}/tenancy", a.guard(scope(apitoken.WriteUnits), withBody(a.moveOut)))

	r.Get("/tenants", a.guard(scope(apitoken.ReadTenants), a.listTenants))
	r.Get("/tenants/{tenant_id}", a.guard(scope(apitoken.ReadTenants), a.showTenant))
	r.Patch("/tenants/{tenant_id}", a.guard(scope(apitoken.WriteTenants), withBody(a.updateTenant)))

	r.Post("/auth/tenant-tokens", a.guard(scope(apitoken.SignInTenants), a.signInTenant))
	r.Post("/auth/tokens", a.open(a.signInStaff))
	r.With(middleware.Compress(gzip.BestSpeed, "application/json")).Get("/access", a.guard(apitoken.Bearer.RequireKeyHolder, a.fetchKeys))
	r.Post("/sync", a.guard(tenant, a.requestSync))
	r.Post("/locks/{id}/logs", a.guard(person, withBody(a.logAttempt(logkey.Lock))))
	r.Post("/entry-points/{id}/logs", a.guard(person, withBody(a.logAttempt(logkey.EntryPoint))))

	r.Get("/entry-points", a.guard(scope(apitoken.ReadGates), a.listEntryPoints))
	r.Get("/entry-points/{id}/codes", a.guard(scope(apitoken.ReadGates), a.listCodes))
	r.Get("/passes", a.guard(scope(apitoken.ReadTenants), a.listPasses))
	r.Get("/access-logs", a.guard(scope(apitoken.ReadLogs), a.listAccessLogs))
	r.Get("/events", a.guard(scope(apitoken.ReadEvents), a.listEvents))
	return r
}

func scope(needed apitoken.Scope) func(apitoken.Bearer) error {
	return func(b apitoken.Bearer) error { return b.Require(needed) }
}

func health(*call) (reply, error) {
	return ok("Hasp is up.", struct {
		Status  string `json:"status"`
		Version string `json:"version"`
	}{"ok", "v2"}), nil
}

func serveDocument(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(Document) // the client has gone if this fails
}

func refuse(err error) handler { return func(*call) (reply, error) { return reply{}, err } }

func wrongMethod(routes chi.Routes) handler {
	return func(c *call) (reply, error) {
		path := cmp.Or(chi.RouteContext(c.Context()).RoutePath, c.URL.Path)
		for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete} {
			if routes.Match(chi.NewRouteContext(), method, path) {
				c.w.Header().Add("Allow", method)
			}
		}
		return failed(http.StatusMethodNotAllowed, "method_not_allowed", "This route does not take that method. The Allow header lists those that it does."), nil
	}
}
