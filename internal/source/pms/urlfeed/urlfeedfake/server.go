// Package urlfeedfake publishes a fake facility as a JSON or CSV feed.
package urlfeedfake

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"

	"hasp/internal/source/pms/fake"
	"hasp/internal/source/pms/fake/fakewire"
)

// Format is the form of a feed.
type Format string

// The formats.
const (
	JSON Format = "json"
	CSV  Format = "csv"
)

// New returns a fake feed. It wants a key in its URL, and a password sent in any of the usual ways.
func New(format Format) fake.Protocol {
	return fake.Protocol{
		Settings: format.settings, Answer: format.answer, Fail: fail,
		UnitID:   func(u fake.Unit) string { return strconv.Itoa(u.ID) },
		TenantID: func(u fake.Unit) string { return strconv.Itoa(u.TenantID) },
	}
}

func (f Format) settings(address string) map[string]string {
	settings := map[string]string{
		"base_url": address + "/rent-roll?key=" + fake.APIKey, "format": string(f), "rows_path": "data.units",
		"auth": "bearer", "user": "reports", "secret": fake.Password,
		"lockout_words": "Overlocked", "unrentable_words": "Damaged\nOffice",
	}
	for name := range record(fake.Unit{}, &fake.State{}) {
		settings[name+"_field"] = name // the connector ignores those that it has no setting for
	}
	return settings
}

func (f Format) answer(r *http.Request, _ []byte, state *fake.State) fake.Reply {
	user, password, _ := r.BasicAuth()
	signedIn := r.Header.Get("Authorization") == "Bearer "+fake.Password || r.Header.Get("X-API-Key") == fake.Password ||
		user == "reports" && password == fake.Password
	if !signedIn || r.URL.Query().Get("key") != fake.APIKey {
		return fail(http.StatusUnauthorized, state)
	}
	records := fake.Each(state.Units, func(u fake.Unit) fakewire.Object { return record(u, state) })
	if f == JSON {
		return fakewire.JSON(http.StatusOK, fakewire.Object{"data": fakewire.Object{"units": records}})
	}
	headings := slices.Sorted(maps.Keys(record(fake.Unit{}, state)))
	lines := fake.Each(records, func(record fakewire.Object) []string {
		return fake.Each(headings, func(name string) string {
			if record[name] == nil {
				return ""
			}
			return fmt.Sprint(record[name])
		})
	})
	var body bytes.Buffer
	if csv.NewWriter(&body).WriteAll(slices.Insert(lines, 0, headings)) != nil {
		return fail(http.StatusInternalServerError, state)
	}
	return fake.Reply{Status: http.StatusOK, Header: http.Header{"Content-Type": {"text/csv"}}, Body: body.Bytes()}
}

func record(u fake.Unit, state *fake.State) fakewire.Object {
	status := "Vacant"
	switch {
	case u.Rented() && u.Overlocked:
		status = "Overlocked"
	case u.Rented():
		status = "Occupied"
	case u.Unrentable:
		status = "Damaged"
	}
	t, listed := state.Listed(u.TenantID)
	if !listed {
		t = fake.Tenant{}
	}
	return fakewire.Object{
		"unit_id": u.ID, "unit_name": u.Name, "status": status,
		"tenant_id": fakewire.OrNull(u.Rented(), u.TenantID), "ledger_id": fakewire.OrNull(u.Rented(), u.LedgerID),
		"first_name": t.First, "last_name": t.Last, "phone": t.Phone, "email": t.Email,
		"move_in": u.MoveIn, "paid_through": u.PaidThrough, "balance": u.Balance, "exempt": t.Exempt, "auction": u.Auction,
		"ssn": fake.SSN, "drivers_licence": fake.Licence, "access_code": fake.GateCode,
	}
}

func fail(status int, _ *fake.State) fake.Reply {
	return fakewire.JSON(status, fakewire.Object{"error": fake.ErrorText})
}
