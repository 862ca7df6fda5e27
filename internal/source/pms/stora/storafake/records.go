package storafake

import (
	"fmt"
	"net/url"
	"strings"

	"hasp/internal/source/pms/fake"
	"hasp/internal/source/pms/fake/fakewire"
)

func id(prefix string, n int) string { return fmt.Sprintf("%s_%d", prefix, n) }

func stub(prefix string, n int) fakewire.Object { return fakewire.Object{"id": id(prefix, n)} }

// records returns a collection and the key of one of its records, which is empty when there is no such collection.
func records(plural string, query url.Values, state *fake.State) (string, []fakewire.Object) {
	passes := func(filter, value string) bool { return !query.Has(filter) || query.Get(filter) == value }
	units := func(rentedOnly bool) []fake.Unit {
		return state.Where(func(u fake.Unit) bool {
			return (u.Rented() || !rentedOnly) && passes("site_id", siteID) &&
				passes("unit_id", id("unit", u.ID)) && passes("contact_id", id("con", u.TenantID))
		})
	}
	switch plural {
	case "units":
		return "unit", fake.Each(units(false), unit)
	case "unit_allocations":
		return "unit_allocation", fake.Each(units(true), func(u fake.Unit) fakewire.Object { return allocation(u, query.Get("expand"), state) })
	case "tenancies":
		return "tenancy", fake.Each(units(true), tenancy)
	case "contacts":
		return "contact", fake.Each(state.Roster(), contact)
	}
	return "", nil
}

func unit(u fake.Unit) fakewire.Object {
	status := "available"
	switch {
	case u.Auction:
		status = "repossessed"
	case u.Rented() && u.Overlocked:
		status = "overlocked"
	case u.Rented():
		status = "occupied"
	case u.Unrentable:
		status = "unavailable"
	}
	return fakewire.Object{
		"id": id("unit", u.ID), "reference_id": u.Name, "status": status, "site": fakewire.Object{"id": siteID},
		"unit_allocation": fakewire.OrNull(u.Rented(), stub("alloc", u.LedgerID)),
	}
}

// movedIn is an instant that falls on the move-in date in every zone from UTC-11 to UTC+12.
func movedIn(u fake.Unit) any {
	return fakewire.OrNull(!u.MoveIn.IsZero(), u.MoveIn.String()+"T11:30:00Z")
}

func allocation(u fake.Unit, expand string, state *fake.State) fakewire.Object {
	lease := stub("ten", u.LedgerID)
	if strings.Contains(expand, "tenancy") {
		lease = tenancy(u)
	}
	if t, ok := state.Listed(u.TenantID); ok && strings.Contains(expand, "tenancy.contact") {
		lease["contact"] = contact(t)
	}
	return fakewire.Object{"id": id("alloc", u.LedgerID), "unit": stub("unit", u.ID), "tenancy": lease, "granted_access_at": movedIn(u)}
}

func tenancy(u fake.Unit) fakewire.Object {
	return fakewire.Object{"id": id("ten", u.LedgerID), "contact": stub("con", u.TenantID), "starts_at": movedIn(u), "ends_at": nil}
}

func contact(t fake.Tenant) fakewire.Object {
	return fakewire.Object{
		"id": id("con", t.ID), "full_name": t.First + " " + t.Last, "email": t.Email, "phone_number": fakewire.OrNull(t.Phone != "", t.Phone),
		"metadata": fakewire.Object{"ssn": fake.SSN, "licence": fake.Licence, "gate_code": fake.GateCode},
	}
}
