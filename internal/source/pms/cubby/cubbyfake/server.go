// Package cubbyfake serves a fake facility as Cubby's API does.
package cubbyfake

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"

	"hasp/internal/source/pms/fake"
)

const facilityID = "fac_Demo1"

func unitID(u fake.Unit) string     { return fmt.Sprint("unit_", u.ID) }
func leaseID(u fake.Unit) string    { return fmt.Sprint("lease_", u.LedgerID) }
func customerID(u fake.Unit) string { return fmt.Sprint("cust_", u.TenantID) }

// Server is a fake Cubby.
type Server struct {
	http.Handler
	facility *fake.Facility
}

// New returns a server for the facility.
func New(facility *fake.Facility) *Server {
	return &Server{facility.Handler(fake.Protocol{Answer: answer, Fail: fail}), facility}
}

// Settings implements fake.Server.
func (*Server) Settings(address string) map[string]string {
	return map[string]string{"base_url": address + "/v1", "facility_id": facilityID, "api_key": fake.APIKey}
}

// UnitID implements fake.Server.
func (*Server) UnitID(u fake.Unit) string { return unitID(u) }

// TenantID implements fake.Server.
func (*Server) TenantID(u fake.Unit) string { return customerID(u) }

// Webhook implements fake.Notifier. Cubby's events all look alike, and carry no secret.
func (s *Server) Webhook(address, _ string, event fake.Event) (*http.Request, error) {
	u := event.Unit
	r, _, err := fake.Post(address, fake.Object{
		"topicId": "hasp", "lease": lease(u), "unit": unit(u), "customer": customer(u, s.facility.Tenant(u.TenantID)),
		"facility": fake.Object{"facilityId": facilityID},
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
	var data fake.Object
	switch r.URL.Path {
	case "/v1/facilities/search":
		data = fake.Object{"facilities": []fake.Object{{"facilityId": facilityID}}}
	case "/v1/units/search":
		data = fake.Object{"units": fake.Each(state.Where(s.covers), unit)}
	case "/v1/leases/search":
		data = expand(leased(fake.Unit.Rented), s.Expansions, state)
	case "/v1/ledgers/search":
		data = fake.Object{"ledgers": fake.Each(leased(fake.Unit.Rented), ledger)}
	case "/v1/auctions/search":
		data = fake.Object{"auctions": fake.Each(leased(func(u fake.Unit) bool { return u.Auction }), auction)}
	case "/v1/delinquency-exemptions/search":
		data = fake.Object{"delinquencyExemptions": fake.Each(leased(func(u fake.Unit) bool { return state.Tenants[u.TenantID].Exempt }), exemption)}
	default:
		return fail(http.StatusNotFound, state)
	}
	return fake.JSON(http.StatusOK, fake.Object{"status": http.StatusOK, "data": data})
}

func expand(units []fake.Unit, expansions []string, state *fake.State) fake.Object {
	asked := func(name string) []fake.Unit {
		if slices.Contains(expansions, name) {
			return units
		}
		return nil
	}
	customers := []fake.Object{}
	for _, u := range asked("customer") {
		if tenant, ok := state.Listed(u.TenantID); ok {
			customers = append(customers, customer(u, tenant))
		}
	}
	return fake.Object{
		"leases": fake.Each(units, lease), "customers": customers,
		"ledgers": fake.Each(asked("ledger"), ledger), "units": fake.Each(asked("unit"), unit),
	}
}

func fail(status int, _ *fake.State) fake.Reply {
	code := status
	if status == http.StatusOK {
		code = http.StatusInternalServerError
	}
	return fake.JSON(status, fake.Object{"code": code, "errors": []string{fake.ErrorText}})
}

func unit(u fake.Unit) fake.Object {
	reason := fake.OrNull(u.Rented(), "ACTIVE_LEASE")
	if u.Unrentable {
		reason = "REPAIRS_REQUIRED"
	}
	return fake.Object{
		"unitId": unitID(u), "name": u.Name, "facilityId": facilityID, "leaseId": fake.OrNull(u.Rented(), leaseID(u)),
		"overlocked": u.Overlocked, "width": 10, "depth": json.Number("15.0"),
		"rentability": fake.Object{"rentable": reason == nil, "unrentableReason": reason},
	}
}

func lease(u fake.Unit) fake.Object {
	return fake.Object{
		"leaseId": leaseID(u), "customerId": customerID(u), "unitId": unitID(u), "facilityId": facilityID,
		"moveInDate": fake.OrNull(!u.MoveIn.IsZero(), u.MoveIn), "moveOutDate": nil,
		"paidThroughDate": fake.OrNull(!u.PaidThrough.IsZero(), u.PaidThrough), "overlockNeeded": u.Overlocked, "accessCode": fake.GateCode,
	}
}

func customer(u fake.Unit, t fake.Tenant) fake.Object {
	return fake.Object{
		"customerId": customerID(u), "name": t.First + " " + t.Last, "firstName": t.First, "lastName": t.Last,
		"contact": fake.Object{"email": t.Email, "phone": t.Phone}, "idNumber": fake.Licence, "taxId": fake.SSN,
	}
}

func ledger(u fake.Unit) fake.Object {
	return fake.Object{"leaseId": leaseID(u), "balances": fake.Object{"totalDue": u.Balance.Cents(), "prepaid": 0}}
}

func auction(u fake.Unit) fake.Object {
	return fake.Object{"auctionedLeases": []fake.Object{{"leaseId": leaseID(u), "unitId": unitID(u), "status": "LISTED"}}}
}

func exemption(u fake.Unit) fake.Object {
	return fake.Object{"leaseId": leaseID(u), "pauseOverlock": true, "endDate": nil}
}
