package sitelinkfake

import (
	"fmt"
	"html"
	"net/http"
	"strings"

	"hasp/internal/base/civil"
	"hasp/internal/source/pms/fake"
)

func envelope(status int, content string) fake.Reply {
	return fake.Reply{
		Status: status,
		Header: http.Header{"Content-Type": {"text/xml; charset=utf-8"}},
		Body: []byte(`<?xml version="1.0" encoding="utf-8"?><soap:Envelope xmlns:soap="http://schemas.xmlsoap.org/soap/envelope/"><soap:Body>` +
			content + `</soap:Body></soap:Envelope>`),
	}
}

func soapFault() fake.Reply {
	return envelope(http.StatusInternalServerError,
		"<soap:Fault><faultcode>soap:Client</faultcode><faultstring>"+fake.ErrorText+"</faultstring></soap:Fault>")
}

func dataSet(method string, rows ...string) fake.Reply {
	return envelope(http.StatusOK, fmt.Sprintf(`<%[1]sResponse><%[1]sResult>`+
		`<xs:schema id="NewDataSet" xmlns:xs="http://www.w3.org/2001/XMLSchema"><xs:element name="NewDataSet"/></xs:schema>`+
		`<diffgr:diffgram xmlns:diffgr="urn:schemas-microsoft-com:xml-diffgram-v1"><NewDataSet xmlns="">%[2]s</NewDataSet></diffgr:diffgram>`+
		`</%[1]sResult></%[1]sResponse>`, method, strings.Join(rows, "")))
}

func returnCode(code int) fake.Reply {
	return dataSet("Failed", row("RT", "Ret_Code", code, "Ret_Msg", fake.ErrorText))
}

// row writes pairs of column and value.
func row(table string, pairs ...any) string {
	var columns strings.Builder
	for i := 0; i < len(pairs); i += 2 {
		fmt.Fprintf(&columns, "<%[1]s>%[2]s</%[1]s>", pairs[i], html.EscapeString(fmt.Sprint(pairs[i+1])))
	}
	return "<" + table + ">" + columns.String() + "</" + table + ">"
}

func date(d civil.Date) string {
	if d.IsZero() {
		return "0001-01-01T00:00:00"
	}
	return d.String() + "T00:00:00-04:00"
}

func unitColumns(u fake.Unit) []any {
	return []any{"UnitID", u.ID, "sUnitName", u.Name, "bRented", u.Rented(), "bRentable", !u.Unrentable}
}

func ledgerColumns(u fake.Unit) []any {
	return []any{"LedgerID", u.LedgerID, "dPaidThru", date(u.PaidThrough), "dcChargeBalance", u.Balance.String() + "00"}
}

func tenantColumns(t fake.Tenant) []any {
	return []any{
		"sSSN", fake.SSN, "sLicense", fake.Licence, "sAccessCode", fake.GateCode,
		"sFName", t.First, "sLName", t.Last, "sMobile", t.Phone, "sPhoneAlt", "2025550199", "sEmail", t.Email,
		"bNeverLockOut", t.Exempt, "bPermanentGateLockout", false,
	}
}

func unitRow(u fake.Unit) string {
	return row("Table", append(unitColumns(u), "dMovedIn", date(u.MoveIn))...)
}

func rentRollRow(u fake.Unit, t fake.Tenant) string {
	columns := unitColumns(u)
	if u.Rented() {
		columns = append(columns, ledgerColumns(u)...)
		columns = append(columns, "TenantID", u.TenantID, "sTenant", t.Last+", "+t.First, "dLeaseDate", date(u.MoveIn))
	}
	return row("RentRoll", columns...)
}

func gateRow(u fake.Unit) string {
	return row("Table", "sAccessCode", fake.GateCode, "UnitID", u.ID, "sUnitName", u.Name, "bGateLocked", false, "bOverlocked", u.Overlocked)
}

func ledgerRow(u fake.Unit, t fake.Tenant) string {
	columns := append(tenantColumns(t), ledgerColumns(u)...)
	return row("Ledgers", append(columns, "UnitID", u.ID, "sUnitName", u.Name, "dMovedIn", date(u.MoveIn), "bOverlocked", u.Overlocked)...)
}
