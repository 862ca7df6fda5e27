package gates

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"
	"time"

	"hasp/e2e/binary"
	"hasp/e2e/harness"
	"hasp/internal/app"
	"hasp/internal/base/outbound"
	"hasp/internal/deliver/gate"
	"hasp/internal/deliver/gate/fake"
	"hasp/internal/deliver/gate/opentech"
	"hasp/internal/deliver/gate/opentech/opentechfake"
	"hasp/internal/deliver/gate/seam"
	"hasp/internal/deliver/gate/seam/seamfake"
	"hasp/internal/deliver/gatesync"
	"hasp/internal/domain"
	"hasp/internal/identity/apitoken"
	"hasp/internal/identity/permission"
	"hasp/internal/manage/location"
	"hasp/internal/ops/jobs/jobstest"
	"hasp/internal/source/spreadsheet/importer"
	"hasp/internal/store"
	"hasp/web/api/apitest"
)

func TestMain(m *testing.M) { binary.Main(m) }

const adaCode, boCode, fireCode = "48291377", "59302488", "91191144"

// friday is noon in Chicago, two days before the clocks go forward.
var friday = time.Date(2027, time.March, 12, 18, 0, 0, 0, time.UTC)

// vendor is a driver and one of its fakes.
type vendor struct {
	name, link string
	newFake    func(now func() time.Time) *fake.Gate
}

var (
	viaSeam           = vendor{"seam", "seam", func(now func() time.Time) *fake.Gate { return seamfake.New(now) }}
	viaOpenTech       = vendor{"opentech", "opentech", opentechfake.New}
	viaSparseOpenTech = vendor{"sparse opentech", "opentech", opentechfake.NewSparse}
	vendors           = []vendor{viaSeam, viaOpenTech}
)

// site has a keypad that is kept by hand, and two imported tenants: Ada in A1, and Bo in A2, who is late from midnight. A3 is vacant.
type site struct {
	*harness.Site
	company domain.Company
	owner   permission.Actor
	admin   *harness.Client
	at      domain.Location
	keypad  domain.Keypad

	vendor
	gate *fake.Gate // nil until it is installed
}

func newSite(t *testing.T, options ...func(*app.Config)) *site {
	s := newCompany(t, options...)
	s.open("Wharf")
	return s
}

// newCompany returns a site that has no location yet.
func newCompany(t *testing.T, options ...func(*app.Config)) *site {
	t.Parallel()
	s := &site{Site: harness.Start(t, append([]func(*app.Config){func(c *app.Config) {
		c.Gates = gatesync.Config{Drivers: []*gate.Driver{seam.Driver(), opentech.Driver()}, Client: outbound.Options{AllowPrivate: true}}
	}}, options...)...)}
	s.Clock.Set(friday)
	s.company = s.Company("Harbor Storage")
	s.owner, s.admin = permission.CommandLine(s.company.ID), s.As(s.company, permission.Admin)
	return s
}

// open adds such a location, and turns the site to it.
func (s *site) open(name string) {
	s.addLocation(name)
	s.importRoll(s.firstRoll())
}

func (s *site) addLocation(name string) {
	var err error
	s.at, err = s.Locations.AddLocation(s.T.Context(), s.owner, location.NewLocation{
		Details: location.Details{Name: name}, Keypad: "Main gate", Policy: location.PolicyText{"timezone": "America/Chicago"},
	})
	s.Must(err)
	s.keypad = s.status().Keypad
}

const rollHeadings = "Unit,Tenant,Balance,Paid Through,Gate Code\n"

func (s *site) firstRoll() string {
	today := s.DB.Now().In(s.at.Policy.Zone).Format(time.DateOnly)
	return "A1,Ada Quill,0,2099-12-31," + adaCode + "\nA2,Bo Fenn,80," + today + "," + boCode + "\nA3,,,,\n"
}

func (s *site) importRoll(rows string) {
	roll := []byte(rollHeadings + rows)
	_, err := s.Imports.Upload(s.T.Context(), s.owner, s.at, "roll.csv", roll)
	s.Must(err)
	_, err = s.Imports.Import(s.T.Context(), s.owner, importer.Request{Location: s.at, FileName: "roll.csv", Content: roll}, importer.Confirmation{})
	s.Must(err)
}

// addTenants imports tenants in B1, B2 and so on, and returns their codes.
func (s *site) addTenants(n int) (codes []string) {
	var rows string
	for i := range n {
		codes = append(codes, fmt.Sprint(30571000+i))
		rows += fmt.Sprintf("B%d,Pat Reed%c%c,0,2099-12-31,%s\n", i+1, 'a'+i/26, 'a'+i%26, codes[i])
	}
	s.importRoll(rows)
	return codes
}

// install starts a gate that has the fire service's code and Ada's.
func (s *site) install(v vendor) *site {
	s.vendor, s.gate = v, v.newFake(s.Config.Clock)
	s.gate.Edit(func(g *fake.State) {
		g.Add(fake.Entry{Name: "Fire service", Unit: "FIRE", Code: fireCode, Console: true})
		g.Add(fake.Entry{Name: "Quill A1", Unit: "A1", Code: adaCode, Tenant: true})
	})
	return s
}

// settings serves the gate, and returns the fields that connect to it.
func (s *site) settings() (fields []string) {
	server := httptest.NewServer(s.gate)
	s.T.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	for name, value := range s.gate.Settings(server.URL) {
		fields = append(fields, name, value)
	}
	return fields
}

func (s *site) preview(settings []string) *harness.Page {
	s.T.Helper()
	return s.admin.Get(s.path()+"/connect?link="+s.link).Submit("Test and preview", settings...)
}

func (s *site) connect(v vendor) *site {
	s.T.Helper()
	s.install(v).preview(s.settings()).Submit("Connect").Says("Connected")
	return s
}

// eachVendor runs a test on a site whose gate is connected and in step.
func eachVendor(t *testing.T, test func(*site)) { eachOf(t, vendors, test) }

func eachOf(t *testing.T, vendors []vendor, test func(*site)) {
	t.Parallel()
	for _, v := range vendors {
		t.Run(v.name, func(t *testing.T) {
			s := newSite(t).connect(v)
			s.holds(adaCode, boCode)
			test(s)
		})
	}
}

func read[T any](s *site, query func(*store.Tx) (T, error)) T {
	s.T.Helper()
	value, err := store.Reading(s.T.Context(), s.DB, query)
	s.Must(err)
	return value
}

func (s *site) status() domain.KeypadStatus {
	return read(s, func(tx *store.Tx) ([]domain.KeypadStatus, error) { return tx.KeypadStatuses(s.at.Scope()) })[0]
}

func (s *site) unit(name string) domain.Unit {
	return read(s, func(tx *store.Tx) ([]domain.Unit, error) { return tx.UnitsNamed(s.at.ID, name) })[0]
}

func (s *site) tenant(unit string) domain.Tenant {
	id := s.unit(unit).TenantID
	return read(s, func(tx *store.Tx) (domain.Tenant, error) { return tx.TenantByID(id) })
}

func (s *site) path() string                       { return "/keypads/" + s.keypad.ULID }
func (s *site) page() *harness.Page                { return s.admin.Get(s.path()) }
func (s *site) unitPath(name string) string        { return "/units/" + s.unit(name).ULID }
func (s *site) unitPage(name string) *harness.Page { return s.admin.Get(s.unitPath(name)) }
func (s *site) passesPath() string                 { return "/locations/" + s.at.ULID + "/passes" }

func (s *site) post(unit, action string, fields ...string) {
	s.T.Helper()
	s.admin.NoRedirects().Post(s.unitPath(unit)+action, fields...).Expect(http.StatusSeeOther)
}

func (s *site) startRent(unit string) {
	s.T.Helper()
	s.admin.Get(s.unitPath(unit)+"/rent/start").Submit("Start rent", "rent", "80").Says("The rent is started")
}

func (s *site) lockOut(unit string) {
	s.T.Helper()
	s.post(unit, "/override", "kind", "lockout", "note", "Fuel cans")
}

func (s *site) letBack(unit string) {
	s.T.Helper()
	s.post(unit, "/override/remove")
}

func (s *site) setCode(unit, code string) *harness.Page {
	s.T.Helper()
	return s.unitPage(unit).Within("#gate").Follow("Change").Submit("Save", "code", code)
}

func (s *site) api(scopes ...string) apitest.Client {
	_, token, err := s.Tokens.Add(s.T.Context(), s.owner, apitoken.Spec{Name: "Gate software", Scopes: scopes})
	s.Must(err)
	return apitest.Client{T: s.T, URL: s.URL, Token: token}
}

func (s *site) reconcile() { s.Must(s.Gates.Reconcile(s.T.Context(), s.keypad.ID)) }

// opensFor reports whether exactly these codes and the fire service's work.
func (s *site) opensFor(codes ...string) bool {
	return slices.Equal(s.gate.Working(), slices.Sorted(slices.Values(append([]string{fireCode}, codes...))))
}

func (s *site) expect(codes ...string) {
	s.T.Helper()
	if !s.opensFor(codes...) {
		s.T.Fatalf("the gate opens for %v, want %v and the fire service: %s", s.gate.Working(), codes, s.page().Words())
	}
}

// holds is expect, once the reconciler has had five minutes.
func (s *site) holds(codes ...string) {
	s.T.Helper()
	for range 4 {
		s.reconcile()
		s.Advance(70 * time.Second)
	}
	s.expect(codes...)
}

// await is expect for a site whose workers run. It does nothing to bring that about.
func (s *site) await(codes ...string) {
	s.T.Helper()
	binary.Eventually(s.T, fmt.Sprint("the gate opens for ", codes), func() bool { return s.opensFor(codes...) })
	s.Must(jobstest.Idle(s.T.Context(), s.DB))
	s.expect(codes...)
}

func (s *site) writes() (n int) {
	s.gate.Edit(func(g *fake.State) { n = g.Writes })
	return n
}

func withCode(code string) func(*fake.Entry) bool {
	return func(e *fake.Entry) bool { return e.Code == code }
}
