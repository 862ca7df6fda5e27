package apply

import (
	"cmp"

	"hasp/internal/base/civil"
	"hasp/internal/base/fault"
	"hasp/internal/base/money"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
	"hasp/internal/domain/rent"
)

// Billing is what staff do to a standalone tenancy's rent and ledger. Its parts apply in this order.
type Billing struct {
	// Resume puts back the billing of a tenancy that had ended, or that comes from another unit.
	Resume fact.Value[domain.Billing]
	// Terms start, change or stop the rent. It starts from the unit's balance and paid-through date.
	Terms fact.Value[rent.Terms]
	From  civil.Date // changed Terms apply to no period that begins before this
	// Inclusive says that rent starts from a balance that already holds the periods that have begun.
	Inclusive bool
	Entry     Entry
	// Stay keeps a tenant in the unit that they were transferred out of.
	Stay bool
	// TakeBackEarly reverses the rent that was charged for periods that have not begun.
	TakeBackEarly bool
}

// Entry is a line for the ledger. The zero Entry is none.
type Entry struct {
	Kind     rent.Kind
	Amount   money.Amount // what it adds to the balance
	Reverses int
	Token    string
}

// Scheduler is the author of what happens because its day has come.
var Scheduler = domain.Author{Name: "Hasp", Via: domain.ViaRent}

// applySchedule does what has fallen due on every unit in hand. Since every plan begins with it,
// no decision is ever made from a balance that is missing its rent, whoever writes first after midnight.
func (p *planner) applySchedule() {
	for _, u := range p.units {
		p.endTransfer(u)
		p.chargeRent(u)
	}
}

// endTransfer moves a transferred tenant out of their old unit, if its last day has passed.
func (p *planner) endTransfer(u *unitDraft) {
	unit := &u.After
	if last := unit.Billing.LastDay; last.IsZero() || !p.today.After(last) || unit.Archived() {
		return
	}
	n := update{planner: p, unit: u, scheduled: true}
	n.stamp(fact.Occupancy)
	n.endTenancy()
	u.note = "The transfer's last day has passed."
}

func (p *planner) chargeRent(u *unitDraft) {
	for range u.After.Billing.Rent.Begun(p.today) {
		account := u.Account()
		entry := account.ChargeNext()
		u.enter(domain.LedgerEntry{Entry: entry, Author: Scheduler}, account)
	}
}

func (p *planner) checkBilling(u *unitDraft, c *Change) *fault.Error {
	switch {
	case c.Billing == nil:
	case c.Unit == 0 || !p.byStaff() || u.After.Archived() || !c.Occupied.Or(u.After.Occupied):
		return fault.New(fault.Conflict, "Rent and payments belong to a tenancy, and nobody rents this unit.")
	case u.After.Source.Type != domain.Standalone:
		return ownedElsewhere("Unit "+u.After.Name, u.After.Source.Type)
	default:
		return checkLimit(c.Balance.Or(u.After.Balance).Add(c.Billing.Entry.Amount))
	}
	return nil
}

func checkLimit(balance money.Amount) *fault.Error {
	if cents := balance.Cents(); max(cents, -cents) > money.MaxCents {
		return fault.New(fault.Invalid, "That would take the balance past the limit of 99,999,999.99.")
	}
	return nil
}

// applyBilling follows a change's facts, which found the unit standing as before, with that move-in date.
func (n *update) applyBilling(c *Change, before rent.Standing, moveIn civil.Date) {
	u, kept, by := n.unit, &n.unit.After.Billing, n.batch.Author
	if c.Billing == nil && kept.IsZero() {
		return
	}
	if u.After.Source.Type != domain.Standalone {
		kept.Rent, kept.LastDay, kept.Follows = rent.Schedule{}, civil.Date{}, 0
		return
	}
	if u.After.Archived() {
		kept.Rent = rent.Schedule{}
	}
	b := cmp.Or(c.Billing, &Billing{})
	resumed, resuming := b.Resume.Get()
	if resuming {
		*kept = resumed
	}
	switch account := u.Account(); {
	case kept.Rent.IsZero() && b.Terms.Or(rent.Terms{}).Period != "":
		account.Start(b.Terms.Or(rent.Terms{}), b.Inclusive, u.After.MoveIn, n.today)
		u.open(account, by, u.note)
	case resuming, kept.Rent.IsZero() && kept.Ledger.Entries == 0:
	case moveIn.After(n.today) && u.After.MoveIn != moveIn && account.PaidThrough == before.PaidThrough && kept.Rent.Next == moveIn:
		account.MoveStart(cmp.Or(u.After.MoveIn, n.today))
		u.open(account, by, u.note)
	case !account.Equal(before):
		if account.PaidThrough != before.PaidThrough {
			account.Realign(n.today)
		}
		account.Restate(n.today)
		u.open(account, by, u.note)
	}
	if terms, mentioned := b.Terms.Get(); mentioned && (!terms.Equal(kept.Rent.Latest()) || !b.From.IsZero()) {
		account := u.Account()
		account.ChangeTerms(terms, b.From)
		u.setAccount(account)
	}
	n.chargeRent(u)
	if b.Entry.Kind != "" {
		u.record(b.Entry, by)
		n.stamp(fact.Balance)
		n.stamp(fact.PaidThrough)
	}
	if b.TakeBackEarly {
		n.takeBackEarlyRent()
	}
	if b.Stay {
		kept.LastDay, kept.Follows = civil.Date{}, 0
	}
	n.endTransfer(u) // it may have run out while the unit was archived
}
