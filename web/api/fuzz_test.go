package api_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
)

// FuzzRequest sends any body and filter to every route that reads one. The client fails on a reply that the document does not allow.
func FuzzRequest(f *testing.F) {
	w := newWorld(f)
	unit := w.push("U1", rentedBy("T1"))
	lock, _ := w.fitLock(unit, "L1")
	tenant := w.SignIn("T1")
	requests := []string{
		"PATCH /units", "POST /units", "PATCH " + unit, "PUT " + unit + "/tenancy", "DELETE " + unit + "/tenancy",
		"PATCH /tenants/" + w.Get(unit).At("data.tenant_id"), "POST /auth/tenant-tokens", "POST /auth/tokens", "POST /locks/" + lock.ULID + "/logs",
		"GET /units?filter[location]=", "GET /tenants?filter[external_tenant_id]=", "GET /access-logs?to=", "GET /events?after=",
	}
	for body := range badBodies {
		f.Add(uint8(0), body)
	}
	for i, body := range []string{
		bulk(`"crm_unit_id": "U2", "tenant": {"phone": "+44 20 7946 0958"}, "move_in_date": "2026-06-16T02:30:00Z", ` + rentedBy("T2")),
		`{"name": "A1", "external_unit_id": "U3", "pms_location_code": "north"}`,
		`{"balance_due": "1.5e1", "paid_through_date": "2999-12-31T23:59:58-23:00", "lockout": null}`,
		`{"tenant": {"pms_tenant_id": "T1", "email": "ada@example.test"}, "move_in_date": "1900-01-01T00:00:01+14:00"}`,
		``,
		`{"first_name": null, "phone": "2025550143", "external_tenant_id": "T1"}`,
		`{"external_tenant_id": "T1", "tenant_id": "x"}`,
		`{"grant": "password", "email": "nobody@example.test", "password": "\u0000", "code": "1"}`,
		`{"key": "lock.open_failure", "reason": "Jammed", "happened_at": "2026-06-15 12:00"}`,
		"\x00", "\xff", "2999-12-31", "9223372036854775807",
	} {
		f.Add(uint8(i), body)
	}
	f.Fuzz(func(t *testing.T, route uint8, input string) {
		client, request := w.Client, requests[int(route)%len(requests)]
		if strings.HasSuffix(request, "/logs") {
			client = tenant
		} else if strings.HasPrefix(request, "GET") {
			request, input = request+url.QueryEscape(input[:min(len(input), 1000)]), ""
		}
		client.T = t
		if reply := client.Send(request, input); reply.Status >= http.StatusInternalServerError {
			t.Errorf("%s answered %d", request, reply.Status)
		}
	})
}
