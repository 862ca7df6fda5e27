package e2e

import (
	"fmt"
	"net/http"
	"testing"

	"hasp/e2e/harness"
	"hasp/internal/app"
	"hasp/internal/base/civil"
	"hasp/internal/base/money"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/identity/apitoken"
	"hasp/internal/identity/permission"
	"hasp/internal/source/pms/fake"
	"hasp/internal/source/pmssync/pmssynctest"
	"hasp/web/api/apitest"
)

// synced is a running server with one location, whose admin is signed in and whose PMS is a fake.
type synced struct {
	*pmssynctest.Site
	site    *harness.Site
	company domain.Company
	admin   *harness.Client
	partner apitest.Client
}

func newSynced(t *testing.T, units int, options ...func(*app.Config)) *synced {
	t.Parallel()
	s := &synced{site: harness.Start(t, append(options, pmssynctest.Configure)...)}
	s.site.StartWorkers()
	s.company = s.site.Company("Harbor Storage")
	s.Site = pmssynctest.NewSite(s.site.Install, s.company, "Wharf Street", units)
	s.admin = s.site.As(s.company, permission.Admin)
	spec := apitoken.Spec{Name: "Keystone"}
	for _, scope := range apitoken.Scopes {
		spec.Scopes = append(spec.Scopes, string(scope))
	}
	_, plain, err := s.Tokens.Add(t.Context(), s.Admin, spec)
	s.Must(err)
	s.partner = apitest.Client{T: t, URL: s.site.URL, Token: plain}
	return s
}

func (s *synced) today() civil.Date { return civil.Of(s.Clock.Now(), s.Place.Policy.Zone) }

func (s *synced) fallBehind(unit string) {
	s.Must(s.PMS.EditUnit(unit, func(u *fake.Unit) { u.Balance, u.PaidThrough = money.MustParse("90"), s.today().AddDays(-9) }))
}

// serve starts a vendor's fake, and returns its settings as a form's fields.
func (s *synced) serve(vendor string) (fields []string) {
	s.Server, s.Settings = pmssynctest.Serve(s.T, s.PMS, vendor)
	for key, value := range s.Settings {
		fields = append(fields, key, value)
	}
	return fields
}

func (s *synced) path(rest string) string { return "/locations/" + s.Place.ULID + "/sync/" + rest }

// preview enters a vendor's credentials in the dashboard, and returns the first sweep's preview.
func (s *synced) preview(vendor string) *harness.Page {
	s.admin.Get(s.path("connect?pms="+vendor)).Submit("Test and preview", s.serve(vendor)...).At(s.path("review"))
	s.Settle()
	return s.admin.Get(s.path("review"))
}

func (s *synced) syncNow() *harness.Page {
	s.admin.Get("/sync").Submit("Sync now")
	s.Settle()
	return s.admin.Get("/sync")
}

func (s *synced) unitPage(name string) *harness.Page {
	return s.admin.Get("/units/" + s.Unit(name).ULID)
}

func (s *synced) tenantOf(unit string) apitest.Client {
	return s.partner.SignIn(s.Unit(unit).PMSTenantID)
}

func (s *synced) expect(unit string, want access.Outcome) {
	s.T.Helper()
	if got := s.Unit(unit).Decision.Outcome; got != want {
		s.T.Fatalf("%s is %s, want %s", unit, got, want)
	}
}

func (s *synced) expectOpening(want int) {
	s.T.Helper()
	if got := s.Opening(); got != want {
		s.T.Fatalf("%d units open for their tenants, want %d", got, want)
	}
}

// push sends the partner's word on one unit, and returns the reply.
func (s *synced) push(fields string, args ...any) apitest.Reply {
	return s.partner.Send("PATCH /units", `{"units": [{`+fmt.Sprintf(fields, args...)+`}]}`)
}

// notify sends the vendor's webhook to the URL that the dashboard shows.
func (s *synced) notify(event fake.Event) {
	s.T.Helper()
	shown := s.admin.Get("/sync").Texts("#webhook .secret code")
	request, err := s.Server.Notify(shown[0], shown[1], event)
	s.Must(err)
	reply, err := http.DefaultClient.Do(request)
	s.Must(err)
	reply.Body.Close()
	if reply.StatusCode != http.StatusOK {
		s.T.Fatalf("the webhook was answered with %d", reply.StatusCode)
	}
	s.Settle()
}
