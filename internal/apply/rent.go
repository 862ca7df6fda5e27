package apply

import (
	"hasp/internal/base/civil"
	"hasp/internal/base/fault"
	"hasp/internal/base/money"
	"hasp/internal/domain/fact"
	"hasp/internal/domain/rent"
	"hasp/internal/store"
)

// Billing is what staff do to a standalone tenancy's rent and ledger. Its parts apply in this order.
type Billing struct {
	// Resume puts back the billing of a tenancy that had ended, or that comes from another unit.
	Resume fact.Value[store.Billing]
	// Terms start, change or stop the rent. It starts from the unit's balance and paid-through date.
	Terms fact.Value[rent.Terms]
	// Inclusive says that rent starts from a balance that already holds the periods that have begun.
	Inclusive bool
	Entry     Entry
	LastDay   fact.Value[civil.Date]
}

// Entry is a line for the ledger. The zero Entry is none.
type Entry struct {
	Kind     rent.Kind
	Amount   money.Amount // what it adds to the balance
	Reverses int
	Token    string
}

// Scheduler is the author of what happens because its day has come.
var Scheduler = store.Author{Name: "Hasp", Via: store.ViaRent}

// keepSchedule does what has fallen due on every unit in hand. Since every plan begins with it,
// no decision is ever made from a balance that is missing its rent, whoever writes first after midnight.
func (p *planner) keepSchedule() {
	for _, u := range p.units {
		p.endTransfer(u)
		p.chargeRent(u)
	}
}

// endTransfer moves a transferred tenant out of their old unit, if its last day has passed.
func (p *planner) endTransfer(u *UnitChange) {
	unit := &u.After
	if last := unit.Billing.LastDay; last.IsZero() || !p.today.After(last) || unit.Archived() {
		return
	}
	unit.Facts = unit.ForecastInput().On(p.today).Facts
	u.endBilling()
	unit.TenantID, unit.LapsedTenantID, unit.Status = 0, 0, ""
	for _, kind := range tenancyFacts.List() {
		u.observed.Facts[kind], u.observedAnew = p.now.UnixMicro(), true
	}
	u.Turnover, u.note = true, "The transfer's last day has passed."
	u.endOverride(store.TenancyEnded)
}

func (p *planner) chargeRent(u *UnitChange) {
	for range u.After.Billing.Rent.Begun(p.today) {
		account := u.Account()
		entry := account.ChargeNext()
		u.enter(store.LedgerEntry{Entry: entry, Author: Scheduler}, account)
	}
}

func (p *planner) checkBilling(u *UnitChange, c *Change) *fault.Error {
	switch {
	case c.Billing == nil:
	case c.Unit == 0 || !p.byStaff() || u.After.Archived() || !c.Occupied.Or(u.After.Occupied):
		return fault.New(fault.Conflict, "Rent and payments belong to a tenancy, and nobody rents this unit.")
	case u.After.Source.Type != store.Standalone:
		return ownedElsewhere("Unit "+u.After.Name, u.After.Source.Type)
	default:
		if cents := c.Balance.Or(u.After.Balance).Add(c.Billing.Entry.Amount).Cents(); max(cents, -cents) > money.MaxCents {
			return fault.New(fault.Invalid, "That would take the balance past the limit of 99,999,999.99.")
		}
	}
	return nil
}

// applyBilling follows a change's facts, which found the unit standing as before.
func (n *news) applyBilling(c *Change, before rent.Standing) {
	u, kept := n.unit, &n.unit.After.Billing
	if c.Billing == nil && kept.IsZero() {
		return
	}
	if u.After.Source.Type != store.Standalone {
		kept.Rent, kept.LastDay = rent.Schedule{}, civil.Date{}
		return
	}
	if u.After.Archived() {
		kept.Rent = rent.Schedule{}
	}

	var b Billing
	if c.Billing != nil {
		b = *c.Billing
	}
	resumed, resuming := b.Resume.Get()
	if resuming {
		*kept = resumed
	}
	starting := kept.Rent.IsZero() && b.Terms.Or(rent.Terms{}).Period != ""
	switch account := u.Account(); {
	case starting:
		n.startRent(b)
	case kept.Rent.IsZero() && kept.Ledger.Entries == 0, resuming && kept.Ledger.Entries > 0:
	case resuming || !account.Equal(before):
		if !resuming && account.PaidThrough != before.PaidThrough {
			account.Realign(n.today)
		}
		account.Restate(n.today)
		n.open(account)
	}
	if terms, mentioned := b.Terms.Get(); mentioned && !terms.Equal(kept.Rent.Terms) {
		u.changeTerms(terms)
	}
	n.chargeRent(u)
	if b.Entry.Kind != "" {
		n.record(b.Entry)
	}
	kept.LastDay = b.LastDay.Or(kept.LastDay)
	n.endTransfer(u) // it may have run out while the unit was archived
}

func (n *news) startRent(b Billing) {
	account := n.unit.Account()
	if account.PaidThrough.IsZero() {
		account.PaidThrough = DefaultPaidThrough(n.unit.After.MoveIn, n.today)
	}
	account.Schedule = b.Terms.Or(rent.Terms{}).From(n.today)
	account.Realign(n.today)
	if b.Inclusive || account.PaidThrough.After(n.today) {
		account.Restate(n.today)
	} else {
		account.Schedule = account.Schedule.From(account.PaidThrough.AddDays(1))
	}
	n.open(account)
}

// DefaultPaidThrough returns the date from which rent starts when none is given: the day before move-in.
func DefaultPaidThrough(moveIn, today civil.Date) civil.Date {
	if moveIn.IsZero() {
		moveIn = today
	}
	return moveIn.AddDays(-1)
}

func (u *UnitChange) changeTerms(terms rent.Terms) {
	if terms.Period == "" {
		u.After.Billing.Rent = rent.Schedule{}
		return
	}
	u.After.Billing.Rent = u.After.Billing.Rent.With(terms)
	if u.After.Balance.IsNegative() { // what was paid ahead now reaches more or less far
		account := u.Account()
		account.Settle()
		u.After.PaidThrough = account.PaidThrough
	}
}
