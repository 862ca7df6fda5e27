package ssm_test

import (
	"net/http"
	"testing"

	"hasp/internal/base/outbound"
	"hasp/internal/source/pms/fake"
	"hasp/internal/source/pms/fake/fakewire"
	"hasp/internal/source/pms/pmstest"
	"hasp/internal/source/pms/ssm"
	"hasp/internal/source/pms/ssm/ssmfake"
)

var subject = pmstest.Subject{
	Connector:  ssm.Connector(),
	Protocol:   ssmfake.New(),
	EmptyFails: true,
}

func TestContract(t *testing.T) { pmstest.Contract(t, subject) }
func FuzzReplies(f *testing.F)  { pmstest.FuzzReplies(f, subject) }

const units = "GetUnitsList"

func TestTraps(t *testing.T) {
	pmstest.Traps(t, subject, []pmstest.Trap{
		{Name: "a pending move-in is not occupied", Call: units, Old: "Rented", New: "Pending Move-In", Unit: "A1", Want: `"occupied":false`},
		{Name: "a company unit is unrentable", Call: units, Old: "Unavailable", New: "Company Unit", Unit: "C2", Want: `"pms_unrentable":true`},
		{Name: "an unknown status is flagged", Call: units, Old: "Rented", New: "Transfer", Unit: "A1", Want: `!occupied`, Warning: "Transfer"},
		{Name: "a balance alone cannot lock", Call: units, Old: "142.50", New: `"142.50"`, Unit: "A2", Want: `"balance_due":142.50 "pms_lockout":false !paid_through`},
		{Name: "a gate status may be left out", Call: units, Old: `"GateStatus":null,`, Unit: "A1", Want: `"pms_lockout":false`},
		{Name: "another gate status is shown and does not lock", Call: units, Old: "Delinquent", New: "Active", Unit: "B1", Want: `"pms_lockout":false Active"`},
		{Name: "keys may be in any case", Call: units, Old: "UnitDetailLists", New: "unitDetailLists", Unit: "A1", Want: `"occupied":true`},
		{Name: "the home phone stands in", Call: units, Old: `"TenantHomePhone":null`, New: `"TenantHomePhone":2025550177,"TenantCellPhone":""`, Unit: "A1", Want: `"phone":"+12025550177"`},
		{Name: "the whole name stands in", Call: units, Old: `"TenantLastName":"Example"`, New: `"TenantFirstName":null`, Unit: "A1", Want: `"first_name":"Pat","last_name":"Example"`},
		{Name: "the facility list may have any key", Call: "GetLocationList", Old: "Locations", New: "anything", Unit: "A1", Want: `"occupied":true`},
		{Name: "the token may be the whole reply", Call: "Auth", Old: `{"token":"` + fake.Token + `"}`, New: `"` + fake.Token + `"`, Unit: "A1", Want: `"occupied":true`},
	})
}

func TestTheLastLockoutLiftsThoughNoRowHasAGateStatus(t *testing.T) {
	r := pmstest.New(t, subject)
	r.Must(r.Overlock("B1", false))
	r.Replace(units, `"GateStatus":null,`, "")
	roster := r.Roster()
	pmstest.Says(t, roster.Unit["B1"], `"pms_lockout":false`)
	pmstest.Same(t, "warnings", roster.Warnings, nil)
}

func TestAnExpiredTokenIsReplacedOnce(t *testing.T) {
	r := pmstest.New(t, subject)
	r.Inject(fakewire.Fault{Kind: fakewire.Reject, After: 2, Times: 1})
	r.Roster()
	pmstest.Same(t, "sign-ins", r.Called("Auth"), 2)
	r.Answer(units, http.StatusUnauthorized, "")
	r.RosterFails(outbound.BadCredentials, "401")
	pmstest.Same(t, "sign-ins", r.Called("Auth"), 4)
}

func TestFailuresNameTheirCause(t *testing.T) {
	r := pmstest.New(t, subject)
	r.Settings["unit_name_field"] = "Door"
	r.RosterFails(outbound.Unreadable, `"Door"`)
	r.Answer(units, http.StatusInternalServerError, "")
	r.RosterFails(outbound.Unavailable, "not enabled")
	r.Settings["facility_code"] = "0012"
	r.RosterFails(outbound.NotFound, "code 0012")
}
