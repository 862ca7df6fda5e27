// Package hummingbirdfake serves a fake facility as Hummingbird's Nectar API is thought to.
// Its contact id, and its status words other than Available, Current and Delinquent, are invented.
package hummingbirdfake

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"hasp/internal/source/pms/fake"
	"hasp/internal/source/pms/fake/fakewire"
)

const (
	appID      = "appDEMO"
	companyID  = "C0mpDemo01"
	propertyID = "Pr0pDemo01"
	// Smaller than callers ask for, as a real limit may be.
	maxPage = 60
)

func unitID(u fake.Unit) string    { return fmt.Sprintf("Un1t%06d", u.ID) }
func leaseID(u fake.Unit) string   { return fmt.Sprintf("Leas%06d", u.LedgerID) }
func contactID(u fake.Unit) string { return fmt.Sprintf("C0nt%06d", u.TenantID) }

// New returns a fake Hummingbird.
func New() fake.Protocol {
	return fake.Protocol{Settings: settings, Answer: answer, Fail: fail, Webhook: webhook, UnitID: unitID, TenantID: contactID}
}

func settings(address string) map[string]string {
	return map[string]string{
		"base_url": address + "/api/v3", "app_id": appID, "company_id": companyID, "property_id": propertyID, "api_key": fake.APIKey,
		"lockout_words": "Overlocked", "auction_words": "Auction", "unrentable_words": "Offline",
		"ordinary_words": "Available\nLeased\nCurrent\nDelinquent",
	}
}

// No real body is known, so it sends an empty object.
func webhook(_ *fake.Facility, address, _ string, _ fake.Event) (*http.Request, error) {
	r, _, err := fakewire.Post(address, fakewire.Object{})
	return r, err
}

func answer(r *http.Request, _ []byte, state *fake.State) fake.Reply {
	if _, err := strconv.ParseInt(r.Header.Get("X-storageapi-date"), 10, 64); err != nil || r.Header.Get("X-storageapi-key") != fake.APIKey {
		return fail(http.StatusUnauthorized, state)
	}
	path, ours := strings.CutPrefix(r.URL.Path, "/api/v3/applications/"+appID+"/v2/companies/"+companyID)
	list := func(key string, items []fakewire.Object) fake.Reply {
		rows := fake.Page(items, fakewire.Number(r, "offset", 0), min(fakewire.Number(r, "limit", maxPage), maxPage))
		return wrap(fakewire.Object{"status": http.StatusOK, "data": fakewire.Object{key: rows, "paging": fakewire.Object{"total": len(items)}}})
	}
	switch {
	case !ours:
		return innerError(http.StatusUnauthorized)
	case path == "/properties/"+propertyID+"/units":
		return list("units", fake.Each(state.Units, unit))
	case path == "/properties":
		return list("properties", []fakewire.Object{{"id": "PropOther1", "utc_offset": "Pacific/Honolulu"}, {"id": propertyID, "utc_offset": "America/Chicago"}})
	case path == "/tenants":
		elsewhere := fakewire.Object{"lease_id": "LeasOther1", "Contact": fakewire.Object{"first": "Of", "last": "Another-Property"}}
		return list("tenant", append(fake.Each(state.Where(fake.Unit.Rented), func(u fake.Unit) fakewire.Object { return tenant(u, state) }), elsewhere))
	}
	for _, u := range state.Units {
		if u.Rented() && path == "/leases/"+leaseID(u) {
			return wrap(fakewire.Object{"status": http.StatusOK, "data": fakewire.Object{"lease": lease(u)}})
		}
	}
	return innerError(http.StatusNotFound)
}

func wrap(item fakewire.Object) fake.Reply {
	return fakewire.JSON(http.StatusOK, fakewire.Object{"message": "success", "applicationData": fakewire.Object{appID: []fakewire.Object{item}}})
}

func innerError(status int) fake.Reply {
	return wrap(fakewire.Object{"status": status, "msg": fake.ErrorText})
}

func fail(status int, _ *fake.State) fake.Reply {
	switch status {
	case http.StatusOK:
		return innerError(http.StatusInternalServerError)
	case http.StatusUnauthorized:
		return fakewire.JSON(http.StatusBadRequest, fakewire.Object{"message": fake.ErrorText, "data": fakewire.Object{"errors": fakewire.Object{"code": "APIKeyInvalid"}}})
	}
	return fakewire.JSON(status, fakewire.Object{"message": fake.ErrorText})
}

func unit(u fake.Unit) fakewire.Object {
	row := fakewire.Object{"id": unitID(u), "property_id": propertyID, "number": u.Name, "state": "Available", "Lease": nil}
	if u.Rented() {
		row["state"], row["Lease"] = "Leased", fakewire.Object{"id": leaseID(u), "start_date": u.MoveIn}
	}
	if u.Unrentable {
		row["state"] = "Offline"
	} else if u.Overlocked {
		row["state"] = "Overlocked"
	}
	return row
}

func tenant(u fake.Unit, state *fake.State) fakewire.Object {
	contact := fakewire.Object{"id": contactID(u)}
	if t, ok := state.Listed(u.TenantID); ok {
		contact["first"], contact["last"], contact["email"] = t.First, t.Last, t.Email
		contact["Phones"], contact["ssn"], contact["driver_license"] = []fakewire.Object{{"phone": t.Phone}}, fake.SSN, fake.Licence
	}
	return fakewire.Object{"lease_id": leaseID(u), "Contact": contact, "pin": fake.GateCode, "Lease": fakewire.Object{"id": leaseID(u), "unit_id": unitID(u)}}
}

func lease(u fake.Unit) fakewire.Object {
	standing := "Current"
	if u.Auction {
		standing = "Auction"
	} else if u.Balance.IsPositive() {
		standing = "Delinquent"
	}
	return fakewire.Object{
		"unit_id": unitID(u), "balance": u.Balance, "open_balance": u.Balance, "rent_paid_through": u.PaidThrough,
		"Standing": fakewire.Object{"name": standing}, "code": fake.GateCode,
	}
}
