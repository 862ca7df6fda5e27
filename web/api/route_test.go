package api_test

import (
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/google/go-cmp/cmp"

	"hasp/internal/app"
	"hasp/internal/domain"
	"hasp/internal/identity/apitoken"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
	"hasp/web/api"
	"hasp/web/api/apitest"
)

// mayCall lists who may call each route: a scope, a kind of person, or anyone.
var mayCall = map[string]string{
	"GET /health": "anyone", "GET /openapi.json": "anyone", "POST /auth/tokens": "anyone",
	"GET /units": "units:read", "GET /units/{unit_id}": "units:read", "GET /units/{unit_id}/explanation": "units:read",
	"POST /units": "units:write", "PATCH /units": "units:write", "PATCH /units/{unit_id}": "units:write",
	"PUT /units/{unit_id}/tenancy": "units:write", "DELETE /units/{unit_id}/tenancy": "units:write",
	"GET /tenants": "tenants:read", "GET /tenants/{tenant_id}": "tenants:read", "PATCH /tenants/{tenant_id}": "tenants:write",
	"POST /auth/tenant-tokens": "tenants:auth", "GET /access-logs": "read:logs", "GET /events": "read:events",
	"GET /entry-points": "gates:read", "GET /entry-points/{id}/codes": "gates:read", "GET /passes": "tenants:read",
	"GET /access": "tenant staff", "POST /sync": "tenant",
	"POST /locks/{id}/logs": "tenant staff", "POST /entry-points/{id}/logs": "tenant staff",
}

var parameter = regexp.MustCompile(`{\w+}`)

func TestEveryRouteIsDocumentedAndGuarded(t *testing.T) {
	w := newWorld(t)
	w.Must(apitest.Document().Validate(t.Context()))
	equal(t, "the served document", string(w.Get("/openapi.json").Is(200).Body), string(api.Document))
	var served, documented []string
	w.Must(chi.Walk(api.New(w.App), func(method, route string, _ http.Handler, _ ...func(http.Handler) http.Handler) error {
		served = append(served, method+" "+route)
		return nil
	}))
	for path, item := range apitest.Document().Paths.Map() {
		for method := range item.Operations() {
			documented = append(documented, method+" "+path)
		}
	}
	slices.Sort(served)
	slices.Sort(documented)
	if diff := cmp.Diff(served, documented) + cmp.Diff(served, slices.Sorted(maps.Keys(mayCall))); diff != "" {
		t.Fatal(diff)
	}

	w.push("U1", rentedBy("T1"))
	callers := map[string]apitest.Client{"tenant": w.SignIn("T1"), "staff": w.staff(w.User(w.company, permission.Admin))}
	for _, scope := range apitoken.Scopes {
		callers[string(scope)] = w.partner([]apitoken.Scope{scope})
	}
	for route, allowed := range mayCall {
		request := parameter.ReplaceAllString(route, store.NewULID(w.Clock.Now()))
		equal(t, route+" needs a token", w.With("").Send(request, "{}").Status == http.StatusUnauthorized, allowed != "anyone")
		for name, caller := range callers {
			refused := allowed != "anyone" && !slices.Contains(strings.Fields(allowed), name)
			equal(t, route+" refuses "+name, caller.Send(request, "{}").Status == http.StatusForbidden, refused)
		}
	}
}

func TestStrayRequestsGetJSON(t *testing.T) {
	w := newWorld(t)
	w.With("").Get("/health").Is(200, "data", `{"status":"ok","version":"v2"}`, "meta", "{}")
	w.Get("/nothing").Is(404, "code", "not_found")
	allowed := w.Send("DELETE /units", "").Is(405, "code", "method_not_allowed").Header.Values("Allow")
	equal(t, "Allow", strings.Join(allowed, " "), "GET POST PATCH")
	w.With("hasp_key_wrong").Get("/units").Is(401, "code", "unauthenticated")
	w.Get("/units", "Authorization", "Basic "+w.Token).Is(401)
	w.Get("/units", "Authorization", "bearer "+w.Token).Is(200)
}

func TestWhatATokenCannotReachDoesNotExist(t *testing.T) {
	w := newWorld(t)
	unit := w.push("U1", rentedBy("T1"))
	tenant := "/tenants/" + w.Get(unit).At("data.tenant_id")
	version := w.unit(unit).Version
	for _, c := range []apitest.Client{w.rival(), w.partner(apitoken.Scopes, w.site("south"))} {
		for _, request := range []string{
			"GET " + unit, "GET " + unit + "/explanation", "PATCH " + unit, "PUT " + unit + "/tenancy", "DELETE " + unit + "/tenancy",
			"GET " + tenant, "PATCH " + tenant, "GET /units?filter[location]=" + w.north.ULID, "GET /access-logs?unit=" + idOf(unit),
		} {
			body := `{"pms_lockout": true}`
			if strings.HasPrefix(request, "PUT") {
				body = `{"pms_tenant_id": "T2"}`
			}
			c.Send(request, body).Is(404, "code", "not_found")
		}
		c.Send("POST /auth/tenant-tokens", `{"external_tenant_id": "T1"}`).Is(404)
		c.Send("POST /auth/tenant-tokens", `{"tenant_id": "`+idOf(tenant)+`"}`).Is(404)
		c.Send("POST /units", `{"name": "X", "location_id": "`+w.north.ULID+`"}`).Names("location_id")
		c.Send("PATCH /units", bulk(`"crm_unit_id": "U1", "pms_lockout": true, "location_id": "`+w.north.ULID+`"`)).Names("units.0.location_id")
		for _, list := range []string{"/units", "/tenants", "/events", "/access-logs"} {
			c.Get(list).Is(200, "data", "[]")
		}
		own := "/units/" + c.Send("POST /units", `{"name": "X"}`).Is(201).At("data.unit_id")
		c.Send("PUT "+own+"/tenancy", `{"tenant_id": "`+idOf(tenant)+`"}`).Names("tenant_id")
	}
	equal(t, "version", w.unit(unit).Version, version)
}

func TestEachTokenIsThrottledAlone(t *testing.T) {
	w := newWorld(t, func(c *app.Config) { c.APIRate = 2 })
	w.Get("/units").Is(200)
	w.Get("/units").Is(200)
	equal(t, "Retry-After", w.Get("/units").Is(429, "code", "too_many_requests").Header.Get("Retry-After"), "60")
	w.partner(apitoken.Scopes).Get("/units").Is(200)
}

func TestRevokingEndsATokenAndThoseItIssued(t *testing.T) {
	w := newWorld(t)
	stored := func() domain.APIToken {
		tokens, _, err := w.Tokens.List(t.Context(), w.operator(), domain.Page{})
		w.Must(err)
		return tokens[0]
	}
	equal(t, "unused", stored().LastUsedAt.IsZero(), true)
	first := w.Clock.Now()
	w.push("U1", rentedBy("T1"))
	w.Clock.Advance(59 * time.Second)
	tenant := w.SignIn("T1")
	equal(t, "last use within a minute", stored().LastUsedAt, first)
	w.Clock.Advance(time.Second)
	w.Get("/units").Is(200)
	equal(t, "last use", stored().LastUsedAt, w.Clock.Now())

	_, err := w.Tokens.Revoke(t.Context(), w.operator(), stored().ULID)
	w.Must(err)
	w.Get("/units").Is(401)
	tenant.Get("/access").Is(401)
}
