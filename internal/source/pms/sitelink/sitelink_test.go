package sitelink_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"hasp/internal/base/civil"
	"hasp/internal/base/outbound"
	"hasp/internal/source/pms/fake"
	"hasp/internal/source/pms/pmstest"
	"hasp/internal/source/pms/sitelink"
	"hasp/internal/source/pms/sitelink/sitelinkfake"
)

var subject = pmstest.Subject{
	Connector:  sitelink.Connector(),
	Protocol:   sitelinkfake.New(),
	EmptyFails: true,
}

func TestContract(t *testing.T) { pmstest.Contract(t, subject) }
func FuzzReplies(f *testing.F)  { pmstest.FuzzReplies(f, subject) }

func dataSet(rows string) string { return "<diffgram><NewDataSet>" + rows + "</NewDataSet></diffgram>" }

func code(n int) string { return dataSet(fmt.Sprintf("<RT><Ret_Code>%d</Ret_Code></RT>", n)) }

func TestTraps(t *testing.T) {
	const roll, gate, tenants, units = "RentRoll", "GateAccessData", "TenantListComplete", "UnitsInformation_v3"
	pmstest.Traps(t, subject, []pmstest.Trap{
		{Name: "a rented unit that is off sale still opens", Call: roll, Old: "<bRentable>true", New: "<bRentable>false", Unit: "A1", Want: `"occupied":true "pms_unrentable":false`},
		{Name: "an offset does not move a date", Call: roll, Old: "2031-02-28T00:00:00-04:00", New: "2031-02-28T00:00:00.123+13:00", Unit: "A2", Want: `"paid_through_date":"2031-02-28"`},
		{Name: "a placeholder is no date", Call: roll, Old: "2031-02-28T00:00:00-04:00", New: "1753-01-01T00:00:00", Unit: "A2", Want: `"paid_through_date":""`},
		{Name: "a bad date is left alone", Call: roll, Old: "2031-02-28T", New: "2031-02-30T", Unit: "A2", Want: `!paid_through`, Warning: "paid-through"},
		{Name: "a missing balance is not zero", Call: roll, Old: "<dcChargeBalance>142.5000</dcChargeBalance>", Unit: "A2", Want: `!balance_due`},
		{Name: "the first row does not set the columns", Call: roll, Old: "<dcChargeBalance>0.0000</dcChargeBalance>", Unit: "A2", Want: `"balance_due":142.50`},
		{Name: "four decimal places are rounded", Call: roll, Old: "142.5000", New: "142.5051", Unit: "A2", Want: `"balance_due":142.51`},
		{Name: "booleans may be digits", Call: roll, Old: ">true<", New: ">1<", Unit: "A1", Want: `"occupied":true`},
		{Name: "columns may be attributes", Call: roll, Old: "<RentRoll><UnitID>1005</UnitID>", New: `<RentRoll UnitID="1005">`, Unit: "A1", Want: `"id":"1005"`},
		{Name: "no word on renting is not a vacancy", Call: roll, Old: "<bRented>true</bRented>", Unit: "A1", Want: `!occupied`, Warning: "whether it is rented"},
		{Name: "a missing gate row is unknown and not vacant", Call: gate, Old: "Table>", New: "Other>", Unit: "B1", Want: `"occupied":true !pms_lockout`},
		{Name: "a gate lockout locks", Call: gate, Old: "<bGateLocked>false", New: "<bGateLocked>true", Unit: "A1", Want: `"pms_lockout":true`},
		{Name: "a permanent lockout locks", Call: tenants, Old: "Lockout>false", New: "Lockout>true", Unit: "A1", Want: `"pms_lockout":true`},
		{Name: "the tenant table may have any name", Call: tenants, Old: "TenantListComplete>", New: "Table>", Unit: "A1", Want: `"phone":"+12025550101"`},
		{Name: "the home phone stands in for a mobile", Call: tenants, Old: "sMobile>", New: "sPhone>", Unit: "A1", Want: `"phone":"+12025550101"`},
		{Name: "another contact's phone is not used", Call: tenants, Old: "sMobile>", New: "sPhoneBus>", Unit: "A1", Want: `!phone`},
		{Name: "a mobile has its own country", Call: tenants, Old: "<sMobile>(202) 555-0101", New: "<sCountryCodeMobile>44</sCountryCodeMobile><sMobile>07700 900123", Unit: "A1", Want: `"phone":"+447700900123"`},
		{Name: "a company is a name", Call: tenants, Old: "<sFName>Pat</sFName><sLName>Example</sLName>", New: "<sCompany>Example Movers</sCompany>", Unit: "A1", Want: `"last_name":"Example`},
		{Name: "a tenant off the list is looked up", Call: tenants, Old: "<TenantID>1001<", New: "<TenantID>9<", Unit: "A2", Want: `"first_name":"Pat"`},
		{Name: "a deleted unit is not listed", Call: units, Old: ">C1</sUnitName>", New: ">C1</sUnitName><dDeleted>2030-01-01T00:00:00</dDeleted>", Unit: "C1", Want: `"id":""`},
		{Name: "a placeholder does not delete", Call: units, Old: ">C1</sUnitName>", New: ">C1</sUnitName><dDeleted>0001-01-01T00:00:00</dDeleted>", Unit: "C1", Want: `"occupied":false`},
		{Name: "code 0 beside rows is harmless", Call: roll, Old: "</NewDataSet>", New: "<RT><Ret_Code>0</Ret_Code></RT></NewDataSet>", Unit: "A1", Want: `"occupied":true`},
	})
}

func TestFailures(t *testing.T) {
	for name, test := range map[string]struct {
		status   int
		body     string
		kind     outbound.ErrorKind
		words    string
		attempts int
	}{
		"no data":       {200, code(-1), outbound.NotFound, "code -1", 1},
		"code 0 alone":  {200, code(0), outbound.Refused, "code 0", 1},
		"unlisted code": {200, code(-7), outbound.Refused, "code -7", 1},
		"bad location":  {200, code(-97), outbound.BadCredentials, "location code", 1},
		"busy":          {200, code(-90), outbound.Unavailable, "busy", 4},
		"misspelt code": {200, dataSet("<RT><Ret_Cod>-99</Ret_Cod></RT>"), outbound.Unavailable, "code -99", 4},
		"other tables":  {200, dataSet("<Table3><UnitID>1</UnitID></Table3>"), outbound.Unreadable, "no units", 1},
		"cut off":       {200, "<diffgram><NewDataSet><Table><UnitID>1</UnitID></Table>", outbound.Unreadable, "cut off", 1},
		"a web page":    {200, "<html>Down for maintenance</html>", outbound.Unreadable, "not the XML", 1},
		"SOAP fault":    {500, "<Envelope><Fault>" + fake.ErrorText + "</Fault></Envelope>", outbound.Refused, "SOAP fault", 1},
		"firewall":      {403, "", outbound.Refused, "firewall", 1},
	} {
		t.Run(name, func(t *testing.T) {
			r := pmstest.New(t, subject)
			r.Answer("UnitsInformation_v3", test.status, test.body)
			r.RosterFails(test.kind, test.words)
			pmstest.Same(t, "attempts", r.Called("UnitsInformation_v3"), test.attempts)
			if name == "busy" {
				pmstest.Same(t, "wait", r.Waits[0], 15*time.Second)
			}
		})
	}
}

func TestTheRentRollIsForTheFacilitysDay(t *testing.T) {
	r := pmstest.New(t, subject)
	r.Roster()
	pmstest.Says(t, r.Calls, "dReportDateStart=2031-03-09T00:00:00")
}

func TestWithNoTenantListOnlyChangedTenantsAreLookedUp(t *testing.T) {
	r := pmstest.New(t, subject)
	r.Answer("TenantListComplete", http.StatusOK, code(-95))
	roster := r.Read(r.Open().Roster(t.Context(), r.Known("A1", "A2", "B1", "B2")))
	pmstest.Same(t, "look-ups", r.Called("LedgersByTenantID"), 1)
	pmstest.Says(t, roster.Unit["A1"], `"tenant":{}`, "!pms_lock_exempt")
	pmstest.Says(t, roster.Unit["B3"], `"first_name":"Lee"`)
}

func TestAFailedLookUpNeitherUnlinksNorUnlocksASittingTenant(t *testing.T) {
	r := pmstest.New(t, subject)
	known := r.Known("A1", "B1")
	r.Must(r.Overlock("B1", false))
	r.Replace("TenantListComplete", "<TenantID>100", "<TenantID>900")
	r.Answer("LedgersByTenantID", http.StatusOK, code(-1))
	roster := r.Read(r.Open().Roster(t.Context(), known))
	pmstest.Says(t, roster.Unit["A1"], `"tenant":{}`, `"balance_due":0.00`)
	pmstest.Says(t, roster.Unit["B1"], `"tenant":{}`, "!pms_lockout")
	pmstest.Says(t, roster.Unit["B3"], `"occupied":true`, `!"tenant":`)
	pmstest.Same(t, "warned", roster.Warned("would not describe"), true)
}

func TestATenantOnTheListNeedsNoLedgers(t *testing.T) {
	r := pmstest.New(t, subject)
	r.Replace("TenantListComplete", "bPermanentGateLockout", "bOther")
	r.Answer("LedgersByTenantID", http.StatusOK, code(-95))
	pmstest.Says(t, r.Roster().Unit["A1"], `"first_name":"Pat"`, `"pms_lockout":false`)
}

func TestARefreshSeesAGateLockout(t *testing.T) {
	r := pmstest.New(t, subject)
	r.Replace("GateAccessData", "<bGateLocked>false", "<bGateLocked>true")
	pmstest.Says(t, r.Refresh(r.Known("A1")).Unit["A1"], `"pms_lockout":true`)
}

func TestGatePoll(t *testing.T) {
	r := pmstest.New(t, subject)
	known := r.Known("A1", "A2", "B1", "B2")
	poll := func() pmstest.Result { return r.Read(r.Open().Poll(t.Context(), sitelink.GatePoll, "", known)) }
	pmstest.Same(t, "units and calls when nothing changed", []int{len(poll().Units), len(r.Calls)}, []int{0, 1})

	r.Must(r.Overlock("A2", true))
	r.Must(r.Overlock("B1", false))
	r.Must(r.Pay("B1", civil.MustParse("2031-04-30")))
	r.Must(r.MoveOut("B2"))
	changed := poll()
	pmstest.Same(t, "units", len(changed.Units), 2)
	pmstest.Says(t, changed.Unit["A2"], `"facts":{"pms_lockout":true}`)
	pmstest.Says(t, changed.Unit["B1"], `"pms_lockout":false`, `"balance_due":0.00`)

	r.Replace("LedgersByTenantID", "Lockout>false", "Lockout>true")
	pmstest.Says(t, poll().Unit["B1"], `"pms_lockout":true`)
}

func TestUnitPoll(t *testing.T) {
	r := pmstest.New(t, subject)
	cursor := r.Roster().Cursor
	pmstest.Same(t, "cursor", cursor, "640000000000000008")
	poll := func(units, calls int) pmstest.Result {
		r.Calls = nil
		result := r.Read(r.Open().Poll(t.Context(), sitelink.UnitPoll, cursor, nil))
		pmstest.Same(t, "units and calls", []int{len(result.Units), len(r.Calls)}, []int{units, calls})
		cursor = result.Cursor
		return result
	}
	poll(0, 1)
	r.Must(r.MoveOut("B1"))
	pmstest.Says(t, poll(1, 1).Unit["B1"], `"occupied":false`)
	r.Must(r.MoveIn("C1", r.Unit("A1").TenantID, civil.MustParse("2031-03-09")))
	pmstest.Says(t, poll(1, 5).Unit["C1"], `"first_name":"Pat"`)
	poll(0, 1)
}

func TestATenantListWithNoLockoutColumnStillGivesPhones(t *testing.T) {
	r := pmstest.New(t, subject)
	r.Replace("TenantListComplete", "bPermanentGateLockout", "bOther")
	roster := r.Read(r.Open().Roster(t.Context(), r.Known("A1", "A2", "B1", "B2", "B3")))
	pmstest.Same(t, "look-ups", r.Called("LedgersByTenantID"), 0)
	pmstest.Says(t, roster.Unit["A1"], `"phone":"+12025550101"`)
}

func TestReportsMayHaveTheirOwnAddress(t *testing.T) {
	r := pmstest.New(t, subject)
	r.Settings["reporting_url"] = strings.Replace(r.Settings[outbound.BaseURL], "CCWs_3.5/CallCenterWs", "RWs_3.5/ReportingWs", 1)
	r.Replace("/RWs_3.5/", ">A1<", ">Z9<")
	pmstest.Says(t, r.Roster().Unit["Z9"], `"occupied":true`)
}
