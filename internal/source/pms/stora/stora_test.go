package stora_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"hasp/internal/base/outbound"
	"hasp/internal/source/pms"
	"hasp/internal/source/pms/fake"
	"hasp/internal/source/pms/pmstest"
	"hasp/internal/source/pms/stora"
	"hasp/internal/source/pms/stora/storafake"
)

var subject = pmstest.Subject{
	Connector: stora.Connector(),
	Protocol:  storafake.New(),
}

func TestContract(t *testing.T) { pmstest.Contract(t, subject) }
func FuzzReplies(f *testing.F)  { pmstest.FuzzReplies(f, subject) }
func FuzzWebhooks(f *testing.F) { pmstest.FuzzWebhooks(f, subject) }

const units, allocations = "/units", "/unit_allocations"

func TestTraps(t *testing.T) {
	pmstest.Traps(t, subject, []pmstest.Trap{
		{Name: "overlocked has two spellings", Call: units, Old: "overlocked", New: "overlock", Unit: "B1", Want: `"occupied":true "pms_lockout":true`},
		{Name: "reserved has a tenant but no access", Call: units, Old: "occupied", New: "reserved", Unit: "A1", Want: `"occupied":false !tenant`},
		{Name: "an unknown status lifts no lockout", Call: units, Old: "overlocked", New: "frozen", Unit: "B1", Want: `"facts":{"pms_status_raw":"frozen"}`, Warning: "frozen"},
		{Name: "an instant is read in the site's zone", Call: allocations, Old: "2030-06-02T11:30:00Z", New: "2030-06-02T03:00:00Z", Unit: "A1", Want: `"move_in_date":"2030-06-01"`},
		{Name: "the tenancy's start stands in", Call: allocations, Old: "granted_access_at", New: "other", Unit: "A1", Want: `"move_in_date":"2030-06-02"`},
		{Name: "an ended allocation is not joined", Call: allocations, Old: `"unit_allocations":[`, New: `"unit_allocations":[{"id":"alloc_old","unit":{"id":"unit_1005"},"tenancy":{"id":"ten_old"}},`, Unit: "A1", Want: `"tenant_id":"con_1001"`},
		{Name: "an unlisted allocation changes no tenancy", Call: units, Old: "alloc_1006", New: "alloc_new", Unit: "A1", Want: `"facts":{"pms_status_raw":"occupied"}`, Warning: "did not list"},
		{Name: "a contact's stub is fetched", Call: allocations, Old: "full_name", New: "other", Unit: "A1", Want: `"first_name":"Pat"`},
		{Name: "a phone may be null", Call: allocations, Old: `"(202) 555-0101"`, New: "null", Unit: "A1", Want: `"phone":""`},
	})
}

func TestWithoutExpansionsALargeSiteIsReadFromLists(t *testing.T) {
	r := pmstest.New(t, subject)
	for i := range 30 {
		r.AddUnit(fake.Unit{Name: fmt.Sprint("D", i), TenantID: r.AddTenant(fake.Tenant{First: "Sam", Last: "Sample"})})
	}
	want := r.Roster()
	r.Calls = nil
	r.Answer("expand=", http.StatusUnprocessableEntity, "")
	pmstest.Same(t, "roster", r.Roster(), want)
	pmstest.Same(t, "calls", len(r.Calls), 6)
	pmstest.Says(t, r.Calls, "sort_direction=ASC")
}

func TestARefreshDropsEndedAllocations(t *testing.T) {
	r := pmstest.New(t, subject)
	ended := fmt.Sprintf(`"unit_allocations":[{"id":"alloc_old","unit":{"id":%q}},{"id":"alloc_older","unit":null},`, r.Server.UnitID(r.Unit("A1")))
	r.Replace("contact_id=", `"unit_allocations":[`, ended)
	pmstest.Same(t, "units", len(r.Refresh(r.Known("B1")).Units), 1)
}

func TestAStaticTokenNeedsNoSignIn(t *testing.T) {
	r := pmstest.New(t, subject)
	r.Settings["access_token"], r.Settings["client_id"], r.Settings["client_secret"] = fake.Token, "", ""
	r.Roster()
	pmstest.Same(t, "sign-ins", r.Called("token"), 0)
	r.Settings["site_id"] = "site_other"
	pmstest.Same(t, "a wrong site is noticed", outbound.Is(r.Open().Check(t.Context()), outbound.NotFound), true)
}

func TestAClientReplacesASavedToken(t *testing.T) {
	r := pmstest.New(t, subject)
	r.Settings["access_token"] = "one that has expired"
	r.Roster()
	pmstest.Same(t, "sign-ins", r.Called("token"), 1)
}

func TestANextPageMayBeAnObject(t *testing.T) {
	r := pmstest.New(t, subject)
	for i := range 100 {
		r.AddUnit(fake.Unit{Name: fmt.Sprint("D", i)})
	}
	r.Replace(units, `"next":2`, `"next":{"page":2}`)
	pmstest.Same(t, "units", len(r.Roster().Units), 107)
}

func TestFailures(t *testing.T) {
	r := pmstest.New(t, subject)
	r.Replace(allocations, `"next":null`, `"next":2`)
	r.RosterFails(outbound.Unreadable, "no last page")
	r.Answer(units, http.StatusBadRequest, `{"error":{"code":"api_error","type":"api_error"}}`)
	r.RosterFails(outbound.Unavailable, "api_error")
}

func TestSignatureVector(t *testing.T) {
	signed := time.Unix(1790000000, 0)
	delivery := pms.Delivery{
		Header: http.Header{"X-Stora-Signature": {"t=1790000000,v1=111039bae6e2bf486fe9489bd3f133992fed24ee46b7fcfa650ede2060361a21"}},
		Body:   []byte(`{"event":{"id":"evt_01","type":"unit.updated"}}`),
	}
	for age, want := range map[time.Duration]bool{0: true, 5 * time.Minute: true, 301 * time.Second: false, -301 * time.Second: false} {
		delivery.Now = signed.Add(age)
		err := stora.Connector().Authenticate(outbound.Settings{"webhook_secret": "test-secret"}, "", delivery)
		pmstest.Same(t, fmt.Sprint("accepted after ", age), err == nil, want)
	}
}

func TestEvents(t *testing.T) {
	r := pmstest.New(t, subject)
	event := func(name, data string) []pms.Event {
		return r.Events(fmt.Sprintf(`{"event":{"id":"evt_1","type":%q,"created_at":"2031-03-09T10:00:00Z","data":%s}}`, name, data))
	}
	pmstest.Says(t, event("unit.anything", `{"unit":{"id":"unit_1"}}`), "reread_unit", `"id":"evt_1"`, "2031-03-09T10:00:00Z")
	pmstest.Says(t, event("invoice.paid", `{"invoice":{"contact":{"id":"con_1"},"site":{"id":"site_demo1"}}}`), "reread_tenant", "con_1")
	pmstest.Same(t, "another site's", event("unit.updated", `{"unit":{"id":"unit_1","site":{"id":"site_other"}}}`), nil)
	pmstest.Same(t, "an unknown event", event("coupon.created", `{"coupon":{"id":"c"}}`), nil)
}

func TestTheSiteIDMayBeTypedInAnotherCase(t *testing.T) {
	events, err := subject.Connector.Events(outbound.Settings{"site_id": "SITE_AB12"},
		[]byte(`{"event": {"type": "unit.overlocked", "data": {"unit": {"id": "unit_1", "site": {"id": "site_ab12"}}}}}`))
	if err != nil || len(events) != 1 {
		t.Errorf("got %v, %v", events, err)
	}
}
