package cubby

import (
	"hasp/internal/domain/fact"
	"hasp/internal/source/pms"
)

// records are what is known of some leases. All but customers are by lease id.
type records struct {
	leases    map[string]lease
	customers map[string]customer
	ledgers   map[string]ledger
	auctioned map[string]bool
	exempt    map[string]bool // absent when unknown
}

func (s source) convert(u unit, r records) pms.Unit {
	name, leaseID, reason := u.Name.String(), u.LeaseID.String(), u.Rentability.Reason.String()
	result := pms.Unit{ID: u.ID.String(), Name: name}
	facts := &result.Facts
	l, found := r.leases[leaseID]
	if !u.LeaseID.Present() && reason == "ACTIVE_LEASE" || leaseID != "" && !found {
		s.Warn("Unit %s has a lease that Cubby did not list, so it was left as it was.", name)
		return result
	}
	moveIn := s.Date(name, fact.MoveIn, l.MoveIn)
	start, _ := moveIn.Get()
	end, _ := pms.ParseDate(l.MoveOut.String())
	if !found || start.After(s.Today()) || !end.IsZero() && end.Before(s.Today()) {
		facts.Occupied = fact.Set(false)
		if rentable, ok := pms.Flag(u.Rentability.Rentable).Get(); ok {
			facts.Unrentable = fact.Set(!rentable && reason != "ACTIVE_LEASE")
		}
		facts.Status = pms.Status(pms.If(reason == "", "VACANT"), reason, pms.If(start.After(s.Today()), "move-in scheduled"))
		return result
	}

	facts.Occupied, facts.LedgerID, facts.MoveIn = fact.Set(true), fact.Set(leaseID), moveIn
	facts.Unrentable = fact.Set(false) // on a leased unit, rentability only keeps it off the storefront
	facts.Balance = s.Balance(name, r.ledgers[leaseID].Balances.TotalDue, pms.ParseCents)
	facts.PaidThrough = s.Date(name, fact.PaidThrough, l.PaidThrough)
	// The unit's own flag stays on after payment until staff clear it, so it is shown but does not lock.
	facts.Lockout = pms.Flag(l.OverlockNeeded)
	facts.Auction = fact.Set(r.auctioned[leaseID])
	facts.Status = pms.Status(reason, pms.If(l.OverlockNeeded.True(), "overlock needed"), pms.If(u.Overlocked.True(), "overlocked"))
	if exempt, known := r.exempt[leaseID]; known {
		facts.LockExempt = fact.Set(exempt)
	}
	result.TenantID = l.CustomerID.String()
	if c, ok := r.customers[result.TenantID]; ok {
		result.Tenant = s.Details(name, pms.Person{
			First: c.First, Last: c.Last, Whole: c.Name, Email: c.Contact.Email, Phones: []pms.Scalar{c.Contact.Phone},
		})
		if *result.Tenant == (fact.Details{}) {
			s.Warn("Cubby sent no names or phones. Ask its support to give the API key PII access.")
		}
	}
	return result
}
