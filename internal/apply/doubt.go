package apply

import (
	"slices"

	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/domain/fact"
	"hasp/internal/domain/rent"
	"hasp/internal/store"
)

// doubtedFacts stay with a unit whose tenant may or may not have changed.
var doubtedFacts = fact.KindsOf(fact.Balance, fact.PaidThrough, fact.Lockout, fact.LockExempt, fact.Auction)

// keepInDoubt takes the careful side of both answers. The unit has just passed to a new record,
// in case it is someone else. What stood against the sitting tenant is put back, in case it is not.
func (n *update) keepInDoubt(sitting *unitDraft, former *tenantDraft) {
	u, was := n.unit, &sitting.After
	unit := &u.After
	unit.Balance, unit.PaidThrough = was.Balance, was.PaidThrough
	unit.Lockout, unit.LockExempt, unit.Auction = was.Lockout, was.LockExempt, was.Auction
	unit.Doubt = domain.Doubt{Former: former.ID, Facts: doubtedFacts}
	lockout := lockoutIn(was.Override.At(n.now))
	switch unit.Doubt.Override = lockout.Kind == access.LockoutOverride; {
	case lockout.Under != nil: // what lies beneath it may have let the last tenant in
		u.setOverride(access.Override{Kind: lockout.Kind, Until: lockout.Until}, n.now)
	case unit.Doubt.Override:
		unit.Override, u.newOverride, u.endedOverrides = was.Override, sitting.newOverride, sitting.endedOverrides
		u.keepOverrides(lockout, domain.TenancyEnded)
	}
}

// lockoutIn looks under any let-in for a lockout.
func lockoutIn(o access.Override) access.Override {
	for o.Kind == access.ExemptOverride {
		o = o.Beneath()
	}
	return o
}

// narrowDoubt notes which of the kept facts a change has now spoken of, and takes a manager's answer.
func (n *update) narrowDoubt(c *Change) {
	doubt := &n.unit.After.Doubt
	if doubt.IsZero() {
		return
	}
	doubt.Facts &^= c.Mentions() &^ n.dropped
	doubt.Override = doubt.Override && c.Override.Or(access.Override{}).Kind != access.LockoutOverride
	same, answered := c.SamePerson.Get()
	switch {
	case !answered || !n.byStaff() || c.Tenant.Mentioned():
		return
	case same:
		n.reunite()
	default:
		n.dropKept()
	}
	*doubt = domain.Doubt{}
}

// reunite merges the former record into the new one, unless a source still knows it by an id of its own.
func (n *update) reunite() {
	former, tenant := n.tenantByID[n.unit.After.Doubt.Former], n.holder(&n.unit.After)
	n.unit.reunitedWith = n.unit.After.Doubt.Former
	if former != nil && tenant != nil && former != tenant && (former.Source == domain.Standalone || former.ExternalID == "") {
		n.fold(former, tenant)
	}
}

// dropKept takes away what was the former tenant's, and that nobody has since said of the new one.
func (n *update) dropKept() {
	unit := &n.unit.After
	forget(unit.Doubt.Facts.Has(fact.Balance), &unit.Balance)
	forget(unit.Doubt.Facts.Has(fact.PaidThrough), &unit.PaidThrough)
	forget(unit.Doubt.Facts.Has(fact.Lockout), &unit.Lockout)
	forget(unit.Doubt.Facts.Has(fact.LockExempt), &unit.LockExempt)
	forget(unit.Doubt.Facts.Has(fact.Auction), &unit.Auction)
	if unit.Doubt.Override && lockoutIn(unit.Override).Kind == access.LockoutOverride {
		n.unit.endOverride(domain.TenancyEnded)
	}
}

func forget[T any](kept bool, value *T) {
	if kept {
		var none T
		*value = none
	}
}

// moveDoubts follows a merge, which answers any question of whether the two records are one person.
func (p *planner) moveDoubts(duplicate, kept *tenantDraft) {
	for _, u := range p.units {
		doubt := &u.After.Doubt
		if doubt.Former == duplicate.ID {
			doubt.Former = kept.ID
		}
		if doubt.Former == kept.ID && p.holder(&u.After) == kept {
			*doubt = domain.Doubt{}
		}
	}
}

// writeReunions closes the account of a former tenancy that has proved to be the present one, so that no debt counts twice.
func (p *Plan) writeReunions(tx store.FactWriter) error {
	for _, u := range p.changed {
		if u.reunitedWith == 0 {
			continue
		}
		stays, err := tx.FormerTenancies(u.reunitedWith)
		if err != nil {
			return err
		}
		at := slices.IndexFunc(stays, func(t domain.Tenancy) bool { return t.UnitID == u.After.ID })
		if at < 0 || stays[at].LeftOwing().IsZero() {
			continue
		}
		entry := Entry{Kind: rent.Charge, Amount: stays[at].LeftOwing().Neg()}
		if !entry.Amount.IsPositive() {
			entry.Kind = rent.Credit
		}
		if err := Settle(tx.Tx, &stays[at], p.batch.Author, entry, "Carried forward: the same person still has the unit."); err != nil {
			return err
		}
	}
	return nil
}
