package apply

import (
	"time"

	"hasp/internal/base/civil"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
)

// applyIdentity settles whose unit it is, what it is called and whether it is archived.
func (n *update) applyIdentity(c *Change) {
	u, unit, source := n.unit, &n.unit.After, n.batch.Source
	if !n.byStaff() {
		adopting := unit.Source.Type != source.Type
		if adopting || c.ExternalID != "" && c.ExternalID != unit.ExternalID {
			u.Adopted = !u.Created
			n.setOwner(u, source, c.ExternalID)
			n.claimed[u] = true
		}
		// A date that the PMS cannot give would freeze while the balance moved.
		if adopting && source.Type == domain.Pull && !n.sweeps(fact.PaidThrough) {
			unit.PaidThrough = civil.Date{}
		}
	}

	// Staff who find a unit by its name, in whatever letter case, are not renaming it.
	if name := c.Name.Or(""); name != "" && (c.Unit != 0 || !n.byStaff()) && n.accept(fact.Name) && name != unit.Name {
		unit.Name = name
		n.indexName(u)
	}
	if listed, mentioned := c.Listed.Get(); mentioned && n.accept(fact.Listed) {
		if listed {
			unit.ArchivedAt = time.Time{}
		} else if !unit.Archived() {
			unit.ArchivedAt = n.now
		}
	}
}

func (n *update) applyFacts(c *Change) {
	n.applyTenant(c)
	unit := &n.unit.After
	if !n.byStaff() {
		take(n, fact.Ledger, c.LedgerID, &unit.LedgerID)
	}
	take(n, fact.MoveIn, c.MoveIn, &unit.MoveIn)
	take(n, fact.Balance, c.Balance, &unit.Balance)
	take(n, fact.PaidThrough, c.PaidThrough, &unit.PaidThrough)
	take(n, fact.Lockout, c.Lockout, &unit.Lockout)
	take(n, fact.LockExempt, c.LockExempt, &unit.LockExempt)
	take(n, fact.Auction, c.Auction, &unit.Auction)
	take(n, fact.Unrentable, c.Unrentable, &unit.Unrentable)
	take(n, fact.Status, c.Status, &unit.Status)
	n.narrowDoubt(c)
	n.dropped &= c.Mentions() | domain.AlwaysSwept
}
