package e2e

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-chi/chi/v5"

	"hasp/e2e/harness"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/web"
)

// audience is who may use a route. The roles are spelled out, so that the test does not take the product's word for them.
type audience struct {
	roles          []permission.Role
	public         bool
	ownCredentials bool // it takes a token or a signature, and a session must not do instead
}

var (
	anyone       = audience{public: true}
	tokenHolders = audience{ownCredentials: true}
	everyRole    = only(permission.Admin, permission.Manager, permission.Staff, permission.Support)
	managers     = only(permission.Admin, permission.Manager)
	admins       = only(permission.Admin)
)

func only(roles ...permission.Role) audience { return audience{roles: roles} }

// routes gives the audience of each pattern, whatever the method. "POST /pattern"
// speaks for one method, and "/prefix/..." for all the routes beneath a prefix.
type routes map[string]audience

// fixtures gives each URL parameter a value, by making such a thing at the world's location.
type fixtures map[string]func(*world) string

var allRoutes, allFixtures = routes{}, fixtures{}

// guard enters a subject's routes in the walk. Each subject calls it from an init function in its own file.
func guard(r routes, f fixtures) {
	for pattern, who := range r {
		allRoutes[pattern] = who
	}
	for name, build := range f {
		allFixtures[name] = build
	}
}

// world is a company whose things the walk tries to reach.
type world struct {
	*harness.Site
	company  domain.Company
	location domain.Location
	admin    permission.Actor
	made     map[string]string
}

// param returns a URL parameter's value, making its fixture the first time.
func (w *world) param(name string) string {
	if _, ok := w.made[name]; !ok {
		build, ok := allFixtures[name]
		if !ok {
			w.T.Fatalf("the URL parameter {%s} has no fixture: pass one to guard", name)
		}
		w.made[name] = build(w)
	}
	return w.made[name]
}

var parameter = regexp.MustCompile(`\{(\w+)[^}]*\}`)

type route struct {
	method, pattern, path string
	audience
}

// owned reports whether the path names something of the world's company.
func (r route) owned() bool { return r.path != r.pattern }

func (w *world) routes() (found []route) {
	used := map[string]bool{}
	w.Must(chi.Walk(web.Router(w.App, nil), func(method, pattern string, _ http.Handler, _ ...func(http.Handler) http.Handler) error {
		keys := []string{method + " " + pattern, pattern}
		for prefix := pattern; strings.Contains(prefix, "/"); {
			prefix = prefix[:strings.LastIndex(prefix, "/")]
			keys = append(keys, prefix+"/...")
		}
		at := slices.IndexFunc(keys, func(key string) bool { _, listed := allRoutes[key]; return listed })
		if at < 0 {
			w.T.Errorf("%s %s has no audience: pass one to guard", method, pattern)
			return nil
		}
		used[keys[at]] = true
		r := route{method: method, pattern: pattern, audience: allRoutes[keys[at]]}
		r.path = parameter.ReplaceAllStringFunc(pattern, func(match string) string {
			if len(r.roles) == 0 {
				return "x"
			}
			return w.param(parameter.FindStringSubmatch(match)[1])
		})
		found = append(found, r)
		return nil
	}))
	for key := range allRoutes {
		if !used[key] {
			w.T.Errorf("%s is given an audience, but is not a route", key)
		}
	}
	return found
}

func TestEveryRouteRefusesThoseItIsNotFor(t *testing.T) {
	t.Parallel()
	site := harness.Start(t)
	w := &world{Site: site, company: site.Company("Harbor Storage"), made: map[string]string{}}
	w.location = site.Location(w.company, "Wharf Street")
	w.admin = site.Actor(w.company, permission.Admin)
	rival := site.Company("Rival Storage")
	site.Location(rival, "Far Side")

	signedOut := site.Visitor()
	byRole := map[permission.Role]*harness.Client{}
	for _, role := range permission.Roles {
		byRole[role] = site.As(w.company, role)
	}
	strangers := []stranger{
		{"another company's admin", permission.Admin, site.As(rival, permission.Admin)},
		{"a manager of another location", permission.Manager, site.As(w.company, permission.Manager, site.Location(w.company, "Hill Road"))},
	}
	all := w.routes()
	before := contentsOf(site)

	for _, r := range all {
		switch {
		case r.public:
		case r.ownCredentials:
			if status := r.try(byRole[permission.Admin]).Status; status < 400 || status > 499 {
				t.Errorf("%s %s answered %d to a session with no credentials", r.method, r.pattern, status)
			}
		default:
			if to := r.try(signedOut).Header.Get("Location"); !strings.HasPrefix(to, "/login") {
				t.Errorf("%s %s sent the signed-out to %q", r.method, r.pattern, to)
			}
			if r.method != http.MethodGet {
				r.expect(t, "another site", byRole[permission.Admin].With("Sec-Fetch-Site", "cross-site"), http.StatusForbidden)
			}
			r.checkRoles(t, byRole)
			for _, s := range strangers {
				r.checkStranger(t, w, s)
			}
		}
	}
	for table, rows := range contentsOf(site) {
		if rows != before[table] {
			t.Errorf("%s changed from\n%s\nto\n%s", table, before[table], rows)
		}
	}
}

type stranger struct {
	name   string
	role   permission.Role
	client *harness.Client
}

// checkRoles also reads as the right roles, which shows that the other refusals are not of a path that leads nowhere.
func (r route) checkRoles(t *testing.T, byRole map[permission.Role]*harness.Client) {
	for role, client := range byRole {
		if !slices.Contains(r.roles, role) {
			r.expect(t, string(role), client, http.StatusForbidden)
		} else if r.method == http.MethodGet {
			if status := r.try(client).Status; status == http.StatusForbidden || status == http.StatusNotFound || status >= 500 {
				t.Errorf("%s answered %d to %s, who may use it", r.pattern, status, role)
			}
		}
	}
}

func (r route) checkStranger(t *testing.T, w *world, s stranger) {
	switch {
	case !slices.Contains(r.roles, s.role):
		r.expect(t, s.name, s.client, http.StatusForbidden)
	case r.owned():
		r.expect(t, s.name, s.client, http.StatusNotFound)
	case r.method == http.MethodGet:
		narrowed := r
		narrowed.path += "?location=" + w.location.ULID
		shown := r.try(s.client).Body + strings.ReplaceAll(narrowed.try(s.client).Body, w.location.ULID, "")
		if strings.Contains(shown, w.location.Name) {
			t.Errorf("%s shows %s to %s", r.pattern, w.location.Name, s.name)
		}
		for name, value := range w.made {
			if len(value) == len(w.location.ULID) && strings.Contains(shown, value) {
				t.Errorf("%s shows the {%s} to %s", r.pattern, name, s.name)
			}
		}
	}
}

func (r route) expect(t *testing.T, who string, client *harness.Client, want int) {
	if got := r.try(client).Status; got != want {
		t.Errorf("%s %s answered %d to %s, want %d", r.method, r.pattern, got, who, want)
	}
}

func (r route) try(client *harness.Client) *harness.Page {
	return client.NoRedirects().Do(r.method, r.path, "application/x-www-form-urlencoded", nil)
}
