package cubby_test

import (
	"net/http"
	"testing"

	"hasp/internal/base/outbound"
	"hasp/internal/source/pms/cubby"
	"hasp/internal/source/pms/cubby/cubbyfake"
	"hasp/internal/source/pms/pmstest"
)

var subject = pmstest.Subject{
	Connector: cubby.Connector(),
	Protocol:  cubbyfake.New(),
}

func TestContract(t *testing.T) { pmstest.Contract(t, subject) }
func FuzzReplies(f *testing.F)  { pmstest.FuzzReplies(f, subject) }
func FuzzWebhooks(f *testing.F) { pmstest.FuzzWebhooks(f, subject) }

const units, leases, auctions, exemptions = "/units/", "/leases/", "/auctions/", "/delinquency-exemptions/"

func TestTraps(t *testing.T) {
	pmstest.Traps(t, subject, []pmstest.Trap{
		{Name: "an active lease is not unrentable", Call: units, Old: "REPAIRS_REQUIRED", New: "ACTIVE_LEASE", Unit: "C2", Want: `"pms_unrentable":false`},
		{Name: "a lock left on after payment is only shown", Call: units, Old: `"overlocked":false`, New: `"overlocked":true`, Unit: "A1", Want: `"pms_lockout":false overlocked"`},
		{Name: "a lock that is due locks", Call: units, Old: `"overlocked":true`, New: `"overlocked":false`, Unit: "B1", Want: `"pms_lockout":true`},
		{Name: "another lease on the unit is not joined", Call: leases, Old: `"leases":[`, New: `"leases":[{"leaseId":"lease_old","unitId":"unit_1005","customerId":"cust_old"},`, Unit: "A1", Want: `"tenant_id":"cust_1001"`},
		{Name: "a future lease is not occupied", Call: leases, Old: "2030-06-02", New: "2031-03-10", Unit: "A1", Want: `"occupied":false scheduled`},
		{Name: "a lease from today is occupied", Call: leases, Old: "2030-06-02", New: "2031-03-09", Unit: "A1", Want: `"occupied":true`},
		{Name: "an ended lease is not occupied", Call: leases, Old: `"moveOutDate":null`, New: `"moveOutDate":"2031-03-08"`, Unit: "A1", Want: `"occupied":false`},
		{Name: "notice is not a move-out", Call: leases, Old: `"moveOutDate":null`, New: `"scheduledMoveOut":{"moveOutDate":"2031-03-01"}`, Unit: "A1", Want: `"occupied":true`},
		{Name: "an unlisted lease changes no tenancy", Call: units, Old: "lease_1006", New: "lease_new", Unit: "A1", Want: `!occupied`, Warning: "did not list"},
		{Name: "an old lease's auction is not inherited", Call: auctions, Old: `"lease_`, New: `"lease_old`, Unit: "B3", Want: `"pms_auction":false`},
		{Name: "a cancelled auction is none", Call: auctions, Old: "LISTED", New: "CANCELLED", Unit: "B3", Want: `"pms_auction":false`},
		{Name: "a phone may be E.164", Call: leases, Old: "(202) 555-0101", New: "+12025550143", Unit: "A1", Want: `"phone":"+12025550143"`},
		{Name: "an email may be empty", Call: leases, Old: "Pat@Example.test", Unit: "A1", Want: `"email":""`},
		{Name: "the ledger expansion may have another shape", Call: leases, Old: `"balances"`, New: `"other"`, Unit: "A2", Want: `"balance_due":142.50`},
		{Name: "an exemption need not pause overlock", Call: exemptions, Old: "true", New: "false", Unit: "B2", Want: `"pms_lock_exempt":false`},
		{Name: "an exemption expires", Call: exemptions, Old: "null", New: `"2031-03-08T23:59:59"`, Unit: "B2", Want: `"pms_lock_exempt":false`},
		{Name: "exemptions under another name are unknown", Call: exemptions, Old: "delinquencyExemptions", New: "other", Unit: "B2", Want: `!pms_lock_exempt`, Warning: "exemptions"},
		{Name: "a key without PII keeps the tenant", Call: leases, Old: `"customers":`, New: `"customers":[{"customerId":"cust_1001"}],"other":`, Unit: "A1", Want: `"tenant":{}`, Warning: "PII access"},
	})
}

func TestExemptionsFallBackToSingleLeases(t *testing.T) {
	r := pmstest.New(t, subject)
	r.Must(r.Overlock("B2", true))
	r.Answer(exemptions+`search {"where":{"facilityId"`, http.StatusBadRequest, "")
	roster := r.Roster()
	pmstest.Says(t, roster.Unit["B2"], `"pms_lock_exempt":true`)
	pmstest.Says(t, roster.Unit["A2"], `"pms_lock_exempt":false`)
	pmstest.Same(t, "searches", r.Called(exemptions), 5)
}

func TestAKeyThatMayNotReadExemptionsStillSweeps(t *testing.T) {
	r := pmstest.New(t, subject)
	r.Answer(exemptions, http.StatusForbidden, "")
	roster := r.Roster()
	pmstest.Says(t, roster.Unit["B2"], "!pms_lock_exempt")
	pmstest.Same(t, "warned", roster.Warned("exemptions"), true)
}

func TestTheLastExemptionEndsWithNoData(t *testing.T) {
	r := pmstest.New(t, subject)
	r.Answer(exemptions, http.StatusOK, `{"status":200}`)
	pmstest.Says(t, r.Roster().Unit["B2"], `"pms_lock_exempt":false`)
	pmstest.Says(t, r.Refresh(r.Known("B2")).Unit["B2"], `"pms_lock_exempt":false`)
}

func TestASuccessWithNoDataIsNotAnEmptyFacility(t *testing.T) {
	for _, call := range []string{units, leases} {
		r := pmstest.New(t, subject)
		r.Answer(call, http.StatusOK, `{"status":200}`)
		r.RosterFails(outbound.Unreadable, "no list")
	}
}

func TestARefreshLeavesOutOtherFacilities(t *testing.T) {
	r := pmstest.New(t, subject)
	r.Replace("/search", "fac_Demo1", "fac_Other")
	pmstest.Same(t, "units", len(r.Refresh(r.Known("A1")).Units), 0)
}

func TestIgnoredEvents(t *testing.T) {
	r := pmstest.New(t, subject)
	pmstest.Same(t, "a lead", r.Events(`{"lead":{},"facility":null}`), nil)
	pmstest.Same(t, "another facility's", r.Events(`{"lease":{"unitId":"unit_1","facilityId":"fac_Other"}}`), nil)
}
