package hummingbird

import (
	"context"
	"net/url"
	"slices"

	"hasp/internal/base/money"
	"hasp/internal/base/outbound"
	"hasp/internal/domain/fact"
	"hasp/internal/source/pms"
)

func (s source) Roster(ctx context.Context, _ []pms.Known) ([]pms.Unit, error) {
	return s.units(ctx, func(pms.Unit) bool { return true })
}

// Tenant reads the same lists as a sweep, since there is no search, but only this tenant's leases.
func (s source) Tenant(ctx context.Context, tenantID string, known []pms.Known) ([]pms.Unit, error) {
	return s.units(ctx, func(u pms.Unit) bool { return u.TenantID == tenantID || pms.IsKnown(known, u.ID) })
}

func (s source) Unit(ctx context.Context, unitID string) ([]pms.Unit, error) {
	return s.units(ctx, func(u pms.Unit) bool { return u.ID == unitID })
}

func (s source) units(ctx context.Context, wanted func(pms.Unit) bool) ([]pms.Unit, error) {
	listed, err := list(ctx, s, s.unitsPath(), "units", nil, func(d data) []unit { return d.Units })
	if err != nil {
		return nil, err
	}
	// This list covers the whole company. The property's own leases pick from it.
	rows, err := list(ctx, s, "/tenants", "tenants", url.Values{"status": {"active"}}, func(d data) []tenant { return d.Tenants })
	if err != nil {
		return nil, err
	}
	// Nothing is known to mark a lease's primary tenant, so its first row is taken.
	tenants := pms.Index(rows, func(t tenant) pms.Scalar { return t.LeaseID })
	var units []pms.Unit
	for _, u := range listed {
		result, err := s.occupancy(u, tenants)
		if err != nil {
			return nil, err
		}
		if !wanted(result) {
			continue
		}
		if err := s.addLease(ctx, &result, u); err != nil {
			return nil, err
		}
		units = append(units, result)
	}
	return units, nil
}

// occupancy needs an active tenant and a lease that has begun, because a reservation has a lease too.
func (s source) occupancy(u unit, tenants map[string]tenant) (pms.Unit, error) {
	name := u.Number.String()
	result := pms.Unit{ID: u.ID.String(), Name: name, Facts: fact.Update{Occupied: fact.Set(false)}}
	t, active := tenants[u.Lease.ID.String()]
	if !active {
		return result, nil
	}
	moveIn := s.Date(name, fact.MoveIn, u.Lease.Start.Or(t.row.At("Lease.start_date").Scalar()))
	if start, _ := moveIn.Get(); start.After(s.Today()) {
		return result, nil
	}
	result.Facts = fact.Update{Occupied: fact.Set(true), LedgerID: fact.Set(u.Lease.ID.String()), MoveIn: moveIn}
	if result.TenantID = t.row.At(s.Settings[tenantIDField]).Scalar().String(); result.TenantID == "" {
		return result, outbound.Errorf(outbound.Unreadable, "Hummingbird's tenant of unit %s has no %s. Set the tenant id field to where their id is.", name, s.Settings[tenantIDField])
	}
	if details := s.Details(name, t.Person); *details != (fact.Details{}) {
		result.Tenant = details
	}
	return result, nil
}

// addLease adds the money of an occupied unit, and the flags that the operator's words give any unit.
func (s source) addLease(ctx context.Context, result *pms.Unit, u unit) error {
	facts, words, sure := &result.Facts, []string{u.State.String()}, true
	if facts.Occupied.Or(false) {
		found, err := s.get(ctx, "/leases/"+url.PathEscape(u.Lease.ID.String()), nil)
		switch l := found.Lease; {
		case outbound.Is(err, outbound.NotFound) || outbound.Is(err, outbound.Refused):
			s.Warn("Unit %s: Hummingbird would not give its lease, so its balance and standing were left as they were.", result.Name)
			sure = false
		case err != nil:
			return err
		case l == nil:
			return pms.Peer.Lacks("lease")
		default:
			facts.Balance = s.Balance(result.Name, l.OpenBalance.Or(l.Balance), money.ParseRounded)
			facts.PaidThrough = s.Date(result.Name, fact.PaidThrough, l.PaidThrough)
			words = append(words, l.Standing.Name.String())
		}
	}
	words = slices.DeleteFunc(words, func(word string) bool { return word == "" })
	facts.Status = pms.Status(words...)
	unclassified := slices.DeleteFunc(slices.Clone(words), pms.WordsOf(s.Settings, ordinaryWords).Has)
	flag := func(key string) fact.Value[bool] {
		meaning := pms.WordsOf(s.Settings, key)
		unclassified = slices.DeleteFunc(unclassified, meaning.Has)
		if set := slices.ContainsFunc(words, meaning.Has); set || sure && len(meaning) > 0 {
			return fact.Set(set)
		}
		return fact.Value[bool]{}
	}
	facts.Lockout, facts.Auction, facts.Unrentable = flag(lockoutWords), flag(auctionWords), flag(unrentableWords)
	if facts.Occupied.Or(false) && facts.Unrentable.Or(false) {
		facts.Unrentable = fact.Set(false) // it is off sale, which says nothing against its tenant
	}
	for _, word := range unclassified {
		s.Warn("The word %q is in none of the connection's lists, so it was read as ordinary. Add it to one.", word)
	}
	return nil
}
