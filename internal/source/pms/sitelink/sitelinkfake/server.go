// Package sitelinkfake serves a fake facility as SiteLink's SOAP services do.
package sitelinkfake

import (
	"encoding/xml"
	"net/http"
	"path"
	"strconv"
	"strings"
	"time"

	"hasp/internal/source/pms/fake"
)

const (
	corpCode     = "CX99"
	locationCode = "L007"
	user         = "gateuser"
	// Cursors are .NET ticks, which a float cannot hold exactly.
	firstTick = 640_000_000_000_000_001
)

// New returns a fake SiteLink.
func New() fake.Protocol {
	return fake.Protocol{
		Settings: settings, Answer: answer, Fail: fail,
		UnitID:   func(u fake.Unit) string { return strconv.Itoa(u.ID) },
		TenantID: func(u fake.Unit) string { return strconv.Itoa(u.TenantID) },
	}
}

func settings(address string) map[string]string {
	return map[string]string{
		"base_url": address + "/CCWs_3.5/CallCenterWs.asmx", "corp_code": corpCode, "location_code": locationCode,
		"user": user, "password": fake.Password, "api_key": fake.APIKey,
	}
}

type request struct {
	XMLName    xml.Name
	Corp       string `xml:"sCorpCode"`
	Location   string `xml:"sLocationCode"`
	User       string `xml:"sCorpUserName"`
	Password   string `xml:"sCorpPassword"`
	ReportFrom string `xml:"dReportDateStart"`
	Cursor     string `xml:"lngLastTimePolled"`
	TenantID   string `xml:"sTenantID"`
	UnitID     string `xml:"UnitID"`
}

func answer(r *http.Request, body []byte, state *fake.State) fake.Reply {
	if !strings.HasPrefix(r.UserAgent(), "Mozilla/5.0") {
		return fail(http.StatusForbidden, state)
	}
	var envelope struct {
		Body struct {
			Call request `xml:",any"`
		}
	}
	err := xml.Unmarshal(body, &envelope)
	call, service := envelope.Body.Call, strings.TrimSuffix(path.Base(r.URL.Path), ".asmx")
	namespace, method := "http://tempuri.org/CallCenterWs/"+service, call.XMLName.Local
	switch {
	case err != nil || call.XMLName.Space != namespace || !strings.HasPrefix(r.Header.Get("Content-Type"), "text/xml") ||
		strings.Trim(r.Header.Get("SOAPAction"), `"`) != namespace+"/"+method:
		return soapFault()
	case !strings.HasSuffix(call.User, ":::"+fake.APIKey):
		return returnCode(-89)
	case call.Corp != corpCode || !strings.HasPrefix(call.User, user+":::") || call.Password != fake.Password:
		return returnCode(-98)
	case call.Location != locationCode:
		return returnCode(-97)
	}
	return dispatch(service+"/"+method, call, state)
}

func dispatch(method string, call request, state *fake.State) fake.Reply {
	var rows []string
	switch method {
	case "CallCenterWs/SiteInformation":
		rows = []string{row("Table", "sLocationCode", locationCode)}
	case "ReportingWs/RentRoll":
		if _, err := time.Parse("2006-01-02T00:00:00", call.ReportFrom); err != nil || len(state.Units) == 0 {
			return returnCode(-1)
		}
		rows = fake.Each(state.Units, func(u fake.Unit) string { return rentRollRow(u, state.Tenants[u.TenantID]) })
	case "ReportingWs/TenantListComplete_v2":
		rows = fake.Each(state.Roster(), func(t fake.Tenant) string {
			return row("TenantListComplete", append(tenantColumns(t), "TenantID", t.ID)...)
		})
	case "CallCenterWs/GateAccessData":
		rows = fake.Each(state.Where(fake.Unit.Rented), gateRow)
	case "CallCenterWs/UnitsInformation_v3":
		since, err := strconv.ParseInt(call.Cursor, 10, 64)
		if err != nil {
			return returnCode(-1)
		}
		rows = fake.Each(state.Where(func(u fake.Unit) bool { return firstTick+int64(u.Revision) > since }), unitRow)
		rows = append(rows, row("Table1", "lngLastTimePolled", firstTick+int64(state.Revision)), row("Table3", "UnitID", 1, "sUnitName", "not a unit"))
	case "CallCenterWs/UnitsInformationByUnitID":
		rows = fake.Each(state.Where(func(u fake.Unit) bool { return strconv.Itoa(u.ID) == call.UnitID }), unitRow)
	case "CallCenterWs/LedgersByTenantID_v3":
		id, _ := strconv.Atoi(call.TenantID)
		tenant, ok := state.Listed(id)
		if !ok {
			return returnCode(-95)
		}
		rows = fake.Each(state.Where(func(u fake.Unit) bool { return u.TenantID == id }), func(u fake.Unit) string { return ledgerRow(u, tenant) })
	default:
		return soapFault()
	}
	return dataSet(path.Base(method), rows...)
}

func fail(status int, _ *fake.State) fake.Reply {
	switch status {
	case http.StatusOK:
		return returnCode(-99)
	case http.StatusUnauthorized:
		return returnCode(-98)
	}
	return fake.Reply{Status: status, Header: http.Header{}, Body: []byte(fake.ErrorText)}
}
