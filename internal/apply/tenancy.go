package apply

import (
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
)

// tenancyFacts belong to one tenant's stay, and end with it.
var tenancyFacts = fact.KindsOf(fact.Occupancy, fact.Ledger, fact.MoveIn, fact.Balance, fact.PaidThrough,
	fact.Lockout, fact.LockExempt, fact.Auction, fact.Status)

// applyOccupancy settles who has the unit, and empties it when that changes.
func (n *update) applyOccupancy(c *Change) {
	unit := &n.unit.After
	if !c.OnlyFor.matches(unit) {
		n.dropped |= tenancyFacts
		return
	}
	tenant, namesTenant := c.Tenant.Get()
	if !c.Occupied.Mentioned() && !namesTenant {
		return
	}

	occupied := c.Occupied.Or(unit.Occupied)
	held := n.holder(unit) != nil || unit.PMSTenantID != ""
	vacated := !c.Occupied.Or(true) || !occupied && namesTenant && tenant.isNobody()
	newcomer := !vacated && !tenant.isNobody() && !n.namesHolder
	ends := vacated && (unit.Occupied || held) || newcomer
	begins := occupied && !unit.Occupied

	if !n.accept(fact.Occupancy) {
		if ends || begins {
			n.dropped |= tenancyFacts // they are about somebody else
		}
		return
	}
	if vacated && unit.Occupied && n.batch.Source.Type == domain.Push {
		reset(n, fact.Unrentable, &unit.Unrentable) // a partner's move-out clears every flag
	}
	if ends || begins && !held {
		n.endTenancy()
	}
	if begins {
		n.unit.Turnover = true
		n.unit.endOverride(domain.TenancyStarted)
	}
	unit.Occupied = occupied
	if namesTenant && !vacated {
		n.link(unit, tenant)
	}
}

func (t Tenancy) matches(unit *domain.Unit) bool {
	agree := func(ours, theirs string) bool { return ours == "" || theirs == "" || ours == theirs }
	return t == Tenancy{} || unit.Occupied && agree(unit.PMSTenantID, t.PMSTenantID) && agree(unit.LedgerID, t.LedgerID)
}

func (t Tenant) isNobody() bool { return t == Tenant{} }

// endTenancy empties a unit, whatever ended the stay. Its facts' times move up to now,
// even in a sweep, so that an older update about the last tenant cannot reach the next.
func (n *update) endTenancy() {
	unit := &n.unit.After
	if unit.Occupied {
		unit.Occupied, n.unit.Turnover = false, true
		n.unit.endOverride(domain.TenancyEnded)
	}
	unit.TenantID, unit.LapsedTenantID, unit.PMSTenantID, unit.TenancyID = 0, 0, "", 0
	unit.Billing, n.unit.Entered, n.unit.enteredIn = domain.Billing{}, nil, nil
	unit.Doubt = domain.Doubt{}
	reset(n, fact.Ledger, &unit.LedgerID)
	reset(n, fact.MoveIn, &unit.MoveIn)
	reset(n, fact.Balance, &unit.Balance)
	reset(n, fact.PaidThrough, &unit.PaidThrough)
	reset(n, fact.Lockout, &unit.Lockout)
	reset(n, fact.LockExempt, &unit.LockExempt)
	reset(n, fact.Auction, &unit.Auction)
	reset(n, fact.Status, &unit.Status)
}

// reset clears a fact, unless it was heard of after the tenancy ended and so is the next one's.
func reset[T any](n *update, kind fact.Kind, into *T) {
	if n.scheduled || n.isFresh(n.unit, kind) {
		var none T
		*into = none
		if !n.unit.Created || !n.batch.Roster { // a unit that is new to a sweep has no last tenant
			n.stamp(kind)
		}
	}
}

// holder returns the record of whoever's tenancy it is, linked or not.
func (p *planner) holder(unit *domain.Unit) *tenantDraft {
	if unit.TenantID != 0 {
		return p.tenantByID[unit.TenantID]
	}
	return p.tenantByID[unit.LapsedTenantID]
}
