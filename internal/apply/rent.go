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
	Inclusive  bool
	OnTheFirst bool // monthly rent is billed on the 1st, after a prorated first period
	Entry      Entry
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
	Receipt  rent.Receipt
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
	for more := !u.After.Billing.Rent.IsZero(); more; {
		more = p.chargeNext(u)
	}
}

// chargeNext charges the earliest rent or late fee that has fallen due, and reports whether there was one.
func (p *planner) chargeNext(u *unitDraft) bool {
	account := u.Account()
	entry, due := account.ChargeDue(p.Location.LateFee, p.today)
	if due {
		u.enter(domain.LedgerEntry{Entry: entry, Author: Scheduler}, account)
	}
	return due
}

// excuse charges no late fee for time that passed before the account stood as it does now.
func (p *planner) excuse(u *unitDraft) {
	account := u.Account()
	account.Excuse(p.Location.LateFee, p.today)
	u.setAccount(account)
}

// changeLateFee never charges a fee at once: a period whose new day has passed goes without.
func (p *planner) changeLateFee() {
	fee, mentioned := p.batch.LateFee.Get()
	if !mentioned {
		return
	}
	p.Location.LateFee = fee
	for _, u := range p.units {
		account := u.Account()
		if day := account.NextFee(fee); !day.IsZero() && !day.After(p.today) {
			p.excuse(u)
		}
	}
}

func (p *planner) checkBilling(u *unitDraft, c *Change) *fault.Error {
	switch {
	case c.Billing == nil, u == nil && p.byStaff() && c.Occupied.Or(false):
	case c.Unit == 0 || !p.byStaff() || u.After.Archived() && !c.Listed.Or(false) || !c.Occupied.Or(u.After.Occupied):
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

// books is how a change found a unit's money.
type books struct {
	rent.Standing
	moveIn civil.Date
	kept   bool // by Hasp, and not by a PMS or partner
}

// applyBilling follows a change's facts, so that the ledger of a standalone tenancy adds up to its balance.
func (n *update) applyBilling(c *Change, before books) {
	u, kept, by := n.unit, &n.unit.After.Billing, n.batch.Author
	if u.After.Source.Type != domain.Standalone {
		if before.kept {
			u.handOver(before.Balance, by)
		}
		kept.Rent, kept.Late, kept.LastDay, kept.Follows = rent.Schedule{}, rent.Lateness{}, civil.Date{}, 0
		return
	}
	if c.Billing == nil && kept.IsZero() && u.After.Balance.IsZero() {
		return
	}
	if u.After.Archived() {
		kept.Rent, kept.Late = rent.Schedule{}, rent.Lateness{}
	}
	b := cmp.Or(c.Billing, &Billing{})
	resumed, resuming := b.Resume.Get()
	if resuming {
		*kept = resumed
	}

	entries := kept.Ledger.Entries
	switch account := u.Account(); {
	case kept.Rent.IsZero() && b.Terms.Or(rent.Terms{}).Period != "":
		account.Start(b.Terms.Or(rent.Terms{}), rent.Beginning{Inclusive: b.Inclusive, OnTheFirst: b.OnTheFirst}, u.After.MoveIn, n.today)
		u.open(account, by, u.note)
	case kept.Rent.IsZero() && entries == 0, c.Reopen != nil && c.Reopen.Closing.Source.Type != domain.Standalone:
		u.takeOver(by)
	case resuming:
	case before.moveIn.After(n.today) && u.After.MoveIn != before.moveIn && account.PaidThrough == before.PaidThrough && kept.Rent.Next == before.moveIn:
		account.MoveStart(cmp.Or(u.After.MoveIn, n.today))
		u.open(account, by, u.note)
	case !account.Equal(before.Standing):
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
	for more := kept.Ledger.Entries > entries || c.Reopen != nil; more; more = n.chargeNext(u) {
		n.excuse(u)
	}
	if b.Entry.Kind != "" {
		u.record(b.Entry, by)
		n.stamp(fact.Balance)
		n.stamp(fact.PaidThrough)
		n.chargeRent(u) // a cheque that bounces leaves its period late
	}
	if b.TakeBackEarly {
		n.takeBackEarlyRent()
	}
	if b.Stay {
		kept.LastDay, kept.Follows = civil.Date{}, 0
	}
	n.endTransfer(u) // it may have run out while the unit was archived
}
