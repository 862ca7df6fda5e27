package hummingbird_test

import (
	"fmt"
	"net/http"
	"testing"

	"hasp/internal/base/outbound"
	"hasp/internal/source/pms/fake"
	"hasp/internal/source/pms/hummingbird"
	"hasp/internal/source/pms/hummingbird/hummingbirdfake"
	"hasp/internal/source/pms/pmstest"
)

var subject = pmstest.Subject{
	Connector: hummingbird.Connector(),
	Protocol:  hummingbirdfake.New(),
}

func TestContract(t *testing.T) { pmstest.Contract(t, subject) }
func FuzzReplies(f *testing.F)  { pmstest.FuzzReplies(f, subject) }

const units, tenants, leases = "/units", "/tenants", "/leases/"

func TestTraps(t *testing.T) {
	pmstest.Traps(t, subject, []pmstest.Trap{
		{Name: "a rented unit that is off sale still opens", Call: units, Old: "Leased", New: "Offline", Unit: "A1", Want: `"occupied":true "pms_unrentable":false`},
		{Name: "an empty lease is vacant", Call: units, Old: `"Lease":null`, New: `"Lease":{}`, Unit: "C1", Want: `"occupied":false`},
		{Name: "a reservation has a lease but no tenant", Call: units, Old: `"Lease":null`, New: `"Lease":{"id":"Reserved01"}`, Unit: "C1", Want: `"occupied":false`},
		{Name: "a future lease is not occupied", Call: units, Old: "2030-06-02", New: "2031-03-10", Unit: "A1", Want: `"occupied":false`},
		{Name: "a number may be a number", Call: units, Old: `"A1"`, New: "101", Unit: "101", Want: `"occupied":true`},
		{Name: "a date may have a time after a space", Call: leases, Old: "2031-02-28", New: "2031-02-28 23:00:00", Unit: "A2", Want: `"paid_through_date":"2031-02-28"`},
		{Name: "the open balance is preferred", Call: leases, Old: `"open_balance":142.50`, New: `"open_balance":"104.5"`, Unit: "A2", Want: `"balance_due":104.50`},
		{Name: "the balance stands in", Call: leases, Old: `"open_balance":142.50`, New: `"open_balance":null`, Unit: "A2", Want: `"balance_due":142.50`},
		{Name: "a phone may be bare digits", Call: tenants, Old: "(202) 555-0101", New: "12025550143", Unit: "A1", Want: `"phone":"+12025550143"`},
		{Name: "the phones may be missing", Call: tenants, Old: "Phones", New: "other", Unit: "A1", Want: `"first_name":"Pat" !phone`},
		{Name: "a lease's first person is its tenant", Call: tenants, Old: "LeasOther1", New: "Leas001006", Unit: "A1", Want: `"first_name":"Pat"`},
		{Name: "a new word is reported", Call: leases, Old: "Delinquent", New: "Bankruptcy", Unit: "A2", Want: `"pms_lockout":false Bankruptcy`, Warning: "Bankruptcy"},
		{Name: "a failed lease is unknown and not zero", Call: leases + "Leas001008", Old: `"status":200`, New: `"status":404`, Unit: "A2", Want: `"occupied":true !balance_due !pms_lockout`, Warning: "its lease"},
	})
}

func TestWithNoWordsThereAreNoFlags(t *testing.T) {
	r := pmstest.New(t, subject)
	r.Settings["lockout_words"], r.Settings["auction_words"] = "", ""
	roster := r.Roster()
	pmstest.Says(t, roster.Units, "!pms_lockout", "!pms_auction")
	pmstest.Same(t, "warned", roster.Warned("Overlocked"), true)
}

func TestARefreshReadsOnlyTheTenantsLeases(t *testing.T) {
	r := pmstest.New(t, subject)
	r.Refresh(r.Known("A1"))
	pmstest.Same(t, "leases read", r.Called(leases), 2)
}

func TestTheTenantIDFieldIsASetting(t *testing.T) {
	r := pmstest.New(t, subject)
	r.Replace(tenants, `"id":"C0nt`, `"contact_id":"C0nt`)
	r.RosterFails(outbound.Unreadable, "no Contact.id")
	r.Settings["tenant_id_field"] = "Contact.contact_id"
	pmstest.Same(t, "tenant", r.Roster().Unit["A1"].TenantID, "C0nt001001")
}

func TestFailures(t *testing.T) {
	r := pmstest.New(t, subject)
	r.Replace(units, `"total":7`, `"total":9`)
	r.RosterFails(outbound.Unreadable, "counts 9 units")
	r.Settings["company_id"] = "WrongComp1"
	r.RosterFails(outbound.BadCredentials, "401")
	r.Answer(units, http.StatusOK, `{"message":"success","applicationData":{}}`)
	r.RosterFails(outbound.Unreadable, "no answer")
	r.Answer(units, http.StatusBadRequest, `{"data":{"errors":{"code":"Wrapped","origin":{"code":"PermissionDenied"}}}}`)
	r.RosterFails(outbound.BadCredentials, "API key")
}

func TestAListThatChangesBetweenPagesFailsTheSweep(t *testing.T) {
	r := pmstest.New(t, subject)
	for i := range 70 {
		r.AddUnit(fake.Unit{Name: fmt.Sprint("D", i)})
	}
	r.OnReply(func(*http.Request) { r.RemoveUnits(func(u fake.Unit) bool { return u.Name == "C1" }) })
	r.RosterFails(outbound.Unavailable, "changed while")
}

func TestTheCheckLearnsThePropertysTimezone(t *testing.T) {
	r := pmstest.New(t, subject)
	session := r.Open()
	r.Must(session.Check(t.Context()))
	pmstest.Same(t, "timezone", session.Timezone(), "America/Chicago")

	r.Replace("/properties", "America/Chicago", "-06:00")
	session = r.Open()
	r.Must(session.Check(t.Context()))
	pmstest.Same(t, "an offset", session.Timezone(), "")
}
