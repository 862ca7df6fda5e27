// Package cubbyfake serves a fake facility as Cubby's API does.
package cubbyfake

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"

	"hasp/internal/source/pms/fake"
	"hasp/internal/source/pms/fake/fakewire"
)

const facilityID = "fac_Demo1"

func unitID(u fake.Unit) string     { return fmt.Sprint("unit_", u.ID) }
func leaseID(u fake.Unit) string    { return fmt.Sprint("lease_", u.LedgerID) }
func customerID(u fake.Unit) string { return fmt.Sprint("cust_", u.TenantID) }

// New returns a fake Cubby.
func New() fake.Protocol {
	return fake.Protocol{Settings: settings, Answer: answer, Fail: fail, Webhook: webhook, UnitID: unitID, TenantID: customerID}
}

func settings(address string) map[string]string {
	return map[string]string{"base_url": address + "/v1", "facility_id": facilityID, "api_key": fake.APIKey}
}

// Cubby's events all look alike, and carry no secret.
func webhook(facility *fake.Facility, address, _ string, event fake.Event) (*http.Request, error) {
	u := event.Unit
	r, _, err := fakewire.Post(address, fakewire.Object{
		"topicId": "hasp", "lease": lease(u), "unit": unit(u), "customer": customer(u, facility.Tenant(u.TenantID)),
		"facility": fakewire.Object{"facilityId": facilityID},
	})
	return r, err
}

type search struct {
	Where      struct{ FacilityID, UnitID, LeaseID, CustomerID string }
	Expansions []string
}

func (s search) covers(u fake.Unit) bool {
	return s.Where.FacilityID == facilityID || s.Where.UnitID == unitID(u) || s.Where.LeaseID == leaseID(u) || s.Where.CustomerID == customerID(u)
}

func answer(r *http.Request, body []byte, state *fake.State) fake.Reply {
	var s search
	switch {
	case r.Header.Get("Authorization") != "Bearer "+fake.APIKey:
		return fail(http.StatusUnauthorized, state)
	case r.Method != http.MethodPost || r.Header.Get("Content-Type") != "application/json" || json.Unmarshal(body, &s) != nil:
		return fail(http.StatusBadRequest, state)
	case s.Where.FacilityID != "" && s.Where.FacilityID != facilityID:
		return fail(http.StatusNotFound, state)
	}
	leased := func(also func(fake.Unit) bool) []fake.Unit {
		return state.Where(func(u fake.Unit) bool { return u.Rented() && s.covers(u) && also(u) })
	}
	var data fakewire.Object
	switch r.URL.Path {
	case "/v1/facilities/search":
		data = fakewire.Object{"facilities": []fakewire.Object{{"facilityId": facilityID, "timeZone": "America/Chicago"}}}
	case "/v1/units/search":
		data = fakewire.Object{"units": fake.Each(state.Where(s.covers), unit)}
	case "/v1/leases/search":
		data = expand(leased(fake.Unit.Rented), s.Expansions, state)
	case "/v1/ledgers/search":
		data = fakewire.Object{"ledgers": fake.Each(leased(fake.Unit.Rented), ledger)}
	case "/v1/auctions/search":
		data = fakewire.Object{"auctions": fake.Each(leased(func(u fake.Unit) bool { return u.Auction }), auction)}
	case "/v1/delinquency-exemptions/search":
		data = fakewire.Object{"delinquencyExemptions": fake.Each(leased(func(u fake.Unit) bool { return state.Tenants[u.TenantID].Exempt }), exemption)}
	default:
		return fail(http.StatusNotFound, state)
	}
	return fakewire.JSON(http.StatusOK, fakewire.Object{"status": http.StatusOK, "data": data})
}

func expand(units []fake.Unit, expansions []string, state *fake.State) fakewire.Object {
	asked := func(name string) []fake.Unit {
		if slices.Contains(expansions, name) {
			return units
		}
		return nil
	}
	customers := []fakewire.Object{}
	for _, u := range asked("customer") {
		if tenant, ok := state.Listed(u.TenantID); ok {
			customers = append(customers, customer(u, tenant))
		}
	}
	return fakewire.Object{
		"leases": fake.Each(units, lease), "customers": customers,
		"ledgers": fake.Each(asked("ledger"), ledger), "units": fake.Each(asked("unit"), unit),
	}
}

func fail(status int, _ *fake.State) fake.Reply {
	code := status
	if status == http.StatusOK {
		code = http.StatusInternalServerError
	}
	return fakewire.JSON(status, fakewire.Object{"code": code, "errors": []string{fake.ErrorText}})
}

func unit(u fake.Unit) fakewire.Object {
	reason := fakewire.OrNull(u.Rented(), "ACTIVE_LEASE")
	if u.Unrentable {
		reason = "REPAIRS_REQUIRED"
	}
	return fakewire.Object{
		"unitId": unitID(u), "name": u.Name, "facilityId": facilityID, "leaseId": fakewire.OrNull(u.Rented(), leaseID(u)),
		"overlocked": u.Overlocked, "width": 10, "depth": json.Number("15.0"),
		"rentability": fakewire.Object{"rentable": reason == nil, "unrentableReason": reason},
	}
}

func lease(u fake.Unit) fakewire.Object {
	return fakewire.Object{
		"leaseId": leaseID(u), "customerId": customerID(u), "unitId": unitID(u), "facilityId": facilityID,
		"moveInDate": fakewire.OrNull(!u.MoveIn.IsZero(), u.MoveIn), "moveOutDate": nil,
		"paidThroughDate": fakewire.OrNull(!u.PaidThrough.IsZero(), u.PaidThrough), "overlockNeeded": u.Overlocked, "accessCode": fake.GateCode,
	}
}

func customer(u fake.Unit, t fake.Tenant) fakewire.Object {
	return fakewire.Object{
		"customerId": customerID(u), "name": t.First + " " + t.Last, "firstName": t.First, "lastName": t.Last,
		"contact": fakewire.Object{"email": t.Email, "phone": t.Phone}, "idNumber": fake.Licence, "taxId": fake.SSN,
	}
}

func ledger(u fake.Unit) fakewire.Object {
	return fakewire.Object{"leaseId": leaseID(u), "balances": fakewire.Object{"totalDue": u.Balance.Cents(), "prepaid": 0}}
}

func auction(u fake.Unit) fakewire.Object {
	return fakewire.Object{"auctionedLeases": []fakewire.Object{{"leaseId": leaseID(u), "unitId": unitID(u), "status": "LISTED"}}}
}

func exemption(u fake.Unit) fakewire.Object {
	return fakewire.Object{"leaseId": leaseID(u), "pauseOverlock": true, "endDate": nil}
}
