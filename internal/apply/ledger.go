package apply

import (
	"hasp/internal/domain/fact"
	"hasp/internal/domain/rent"
	"hasp/internal/store"
)

// loadLedgers reads the entries of the units whose paid-through date may have to be worked out again.
func (r *rows) loadLedgers(tx *store.Tx, b *Batch) error {
	for i := range b.Changes {
		if c := &b.Changes[i]; c.Billing != nil {
			if r.ledgers == nil {
				r.ledgers = map[store.UnitID][]rent.Entry{}
			}
			r.ledgers[c.Unit] = nil
		}
	}
	for i := 0; r.ledgers != nil && i < len(r.units); i++ {
		if _, wanted := r.ledgers[r.units[i].ID]; wanted {
			account, err := tx.Account(&r.units[i])
			if err != nil {
				return err
			}
			r.ledgers[r.units[i].ID] = account.Entries
		}
	}
	return nil
}

// Account returns the unit's money as the batch leaves it. Its entries are whole only if a change had Billing.
func (u *UnitChange) Account() rent.Account {
	return rent.Account{Standing: u.After.Standing(), Schedule: u.After.Billing.Rent, Entries: u.ledger}
}

// PeriodsCharged returns for how many periods the batch charges the unit rent.
func (u *UnitChange) PeriodsCharged() (n int) {
	for _, e := range u.Entered {
		if e.Kind == rent.Due {
			n++
		}
	}
	return n
}

// enter adds a line to the ledger, and leaves the unit as the account stands.
func (u *UnitChange) enter(e store.LedgerEntry, account rent.Account) {
	unit, ledger := &u.After, &u.After.Billing.Ledger
	if ledger.Entries++; ledger.Entries == 1 {
		ledger.Number = u.Before.Version + 1
	}
	e.Number, e.Balance = ledger.Entries, account.Balance
	if e.Kind == rent.Opening {
		ledger.Opened, u.ledger = e.Number, nil
	}
	u.ledger, u.Entered = append(u.ledger, e.Entry), append(u.Entered, e)
	unit.Balance, unit.PaidThrough, unit.Billing.Rent = account.Balance, account.PaidThrough, account.Schedule
}

func (n *news) open(account rent.Account) {
	n.unit.enter(store.LedgerEntry{Entry: account.Opening(), Note: n.unit.note, Author: n.batch.Author}, account)
}

func (n *news) record(e Entry) {
	u := n.unit
	entry := rent.Entry{Number: u.After.Billing.Ledger.Entries + 1, Kind: e.Kind, Amount: e.Amount, Reverses: e.Reverses}
	account := u.Account()
	account.Balance, account.Entries = account.Balance.Add(e.Amount), append(account.Entries, entry)
	account.Settle()
	u.enter(store.LedgerEntry{Entry: entry, Note: u.note, Token: e.Token, Author: n.batch.Author}, account)
	n.stamp(fact.Balance)
	n.stamp(fact.PaidThrough)
}

// endBilling closes the books of a tenancy that has ended, as they were last stored.
func (u *UnitChange) endBilling() { u.After.Billing, u.ledger, u.Entered = store.Billing{}, nil, nil }

func (p *Plan) writeLedgers(tx *store.Tx) error {
	for _, u := range p.Units {
		for _, e := range u.Entered {
			e.At = tx.Now
			if err := tx.AppendEntry(&u.After, &e); err != nil {
				return err
			}
		}
	}
	return nil
}
