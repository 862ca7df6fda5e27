package cubby

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	"hasp/internal/base/outbound"
	"hasp/internal/source/pms"
)

func (s source) Roster(ctx context.Context, _ []pms.Known) ([]pms.Unit, error) {
	found, err := s.search(ctx, "units", s.facility())
	if err != nil {
		return nil, err
	}
	if found.Units == nil {
		return nil, pms.Peer.Lacks("list of units")
	}
	scope := s.facility()
	scope.ActiveOnOrAfter = s.Today().String()
	leases, err := s.search(ctx, "leases", scope, "customer", "ledger")
	if err != nil {
		return nil, err
	}
	if leases.Leases == nil && slices.ContainsFunc(found.Units, func(u unit) bool { return !u.LeaseID.Blank() }) {
		return nil, pms.Peer.Lacks("list of leases")
	}
	return s.join(ctx, found.Units, leases, true)
}

func (s source) Tenant(ctx context.Context, tenantID string, known []pms.Known) ([]pms.Unit, error) {
	found, err := s.search(ctx, "leases", where{CustomerID: tenantID, ActiveOnOrAfter: s.Today().String()}, "unit", "customer", "ledger")
	if err != nil && !outbound.Is(err, outbound.NotFound) {
		return nil, err
	}
	// A customer's leases may be at other facilities, or not yet be the unit's own.
	leases := pms.Index(found.Leases, func(l lease) pms.Scalar { return l.ID })
	theirs := slices.DeleteFunc(found.Units, func(u unit) bool {
		return !s.isHere(leases[u.LeaseID.String()].FacilityID)
	})
	units, err := s.join(ctx, theirs, found, false)
	if err != nil {
		return nil, err
	}
	for _, k := range known {
		if !slices.ContainsFunc(units, func(u pms.Unit) bool { return u.ID == k.UnitID }) {
			left, err := s.Unit(ctx, k.UnitID)
			if err != nil {
				return nil, err
			}
			units = append(units, left...)
		}
	}
	return units, nil
}

func (s source) Unit(ctx context.Context, unitID string) ([]pms.Unit, error) {
	found, err := s.search(ctx, "units", where{UnitID: unitID})
	if err != nil && !outbound.Is(err, outbound.NotFound) {
		return nil, err
	}
	if len(found.Units) == 0 || !s.isHere(found.Units[0].FacilityID) {
		return nil, nil
	}
	var leases data
	if id := found.Units[0].LeaseID; !id.Blank() {
		if leases, err = s.search(ctx, "leases", where{LeaseID: id.String()}, "customer", "ledger"); err != nil {
			return nil, err
		}
	}
	return s.join(ctx, found.Units[:1], leases, false)
}

// join reads what else the units' leases need, and converts the units. whole says that they are the entire facility.
func (s source) join(ctx context.Context, listed []unit, found data, whole bool) ([]pms.Unit, error) {
	r := records{
		leases:    pms.Index(found.Leases, func(l lease) pms.Scalar { return l.ID }),
		customers: pms.Index(found.Customers, func(c customer) pms.Scalar { return c.ID }),
		ledgers:   pms.Index(found.Ledgers, func(l ledger) pms.Scalar { return l.LeaseID }),
		auctioned: map[string]bool{},
		exempt:    map[string]bool{},
	}
	var held []lease
	for _, u := range listed {
		if l, ok := r.leases[u.LeaseID.String()]; ok {
			held = append(held, l)
		}
	}
	if len(held) > 0 {
		if err := s.readLedgers(ctx, held, whole, r); err != nil {
			return nil, err
		}
		if err := s.readAuctions(ctx, r); err != nil {
			return nil, err
		}
		if err := s.readExemptions(ctx, held, whole, r); err != nil {
			return nil, err
		}
	}
	units := make([]pms.Unit, len(listed))
	for i, u := range listed {
		units[i] = s.convert(u, r)
	}
	return units, nil
}

// readLedgers asks for the balances that the ledger expansion, whose shape is unconfirmed, did not give.
func (s source) readLedgers(ctx context.Context, held []lease, whole bool, r records) error {
	for _, l := range held {
		if !r.ledgers[l.ID.String()].Balances.TotalDue.Blank() {
			continue
		}
		scope := where{LeaseID: l.ID.String()}
		if whole {
			scope = s.facility()
		}
		found, err := s.search(ctx, "ledgers", scope)
		for _, ledger := range found.Ledgers {
			r.ledgers[ledger.LeaseID.String()] = ledger
		}
		if err != nil || whole {
			return err
		}
	}
	return nil
}

// readAuctions matches by lease, so that a unit's next tenant does not inherit an old auction.
// The latest auction of a lease has the last word, and one with no time yet is still to come.
func (s source) readAuctions(ctx context.Context, r records) error {
	found, err := s.search(ctx, "auctions", s.facility())
	when := func(a auction) string { return cmp.Or(a.Time.String(), "9999") }
	slices.SortStableFunc(found.Auctions, func(a, b auction) int { return cmp.Compare(when(a), when(b)) })
	for _, a := range found.Auctions {
		for _, l := range a.Leases {
			r.auctioned[l.LeaseID.String()] = !strings.EqualFold(l.Status.String(), "CANCELLED")
		}
	}
	return err
}

// readExemptions tries the whole facility first. Only the search by lease is confirmed,
// and a sweep makes that for just the leases that an exemption could help.
func (s source) readExemptions(ctx context.Context, held []lease, whole bool, r records) error {
	if whole {
		if ok, err := s.searchExemptions(ctx, s.facility(), held, r); ok || err != nil {
			return err
		}
	}
	for _, l := range held {
		due, _ := pms.ParseCents(r.ledgers[l.ID.String()].Balances.TotalDue.String())
		if whole && !l.OverlockNeeded.True() && !due.IsPositive() {
			continue
		}
		ok, err := s.searchExemptions(ctx, where{LeaseID: l.ID.String()}, []lease{l}, r)
		if !ok {
			s.Warn("Cubby would not list delinquency exemptions, so exempt flags were left as they were.")
			return err
		}
	}
	return nil
}

// searchExemptions notes which of the leases in scope are exempt. It returns false when Cubby will not say.
func (s source) searchExemptions(ctx context.Context, scope where, leases []lease, r records) (bool, error) {
	found, err := s.search(ctx, "delinquency-exemptions", scope)
	if outbound.Is(err, outbound.Refused) || outbound.Is(err, outbound.NotFound) || outbound.StatusOf(err) == http.StatusForbidden {
		return false, nil
	}
	if err != nil || found.Exemptions == nil && !found.none { // the list's name is unconfirmed
		return false, err
	}
	for _, l := range leases {
		r.exempt[l.ID.String()] = false
	}
	for _, e := range found.Exemptions {
		end, _ := pms.ParseDate(e.End.String())
		if e.PauseOverlock.True() && (end.IsZero() || !end.Before(s.Today())) {
			r.exempt[e.LeaseID.Or(pms.ScalarOf(scope.LeaseID)).String()] = true
		}
	}
	return true, nil
}
