package apply

import (
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
	"hasp/internal/domain/rent"
	"hasp/internal/store"
)

// loadLedgers reads the entries of the units whose paid-through date may have to be worked out again.
func (r *rows) loadLedgers(tx *store.Tx, b *Batch) error {
	for i := range b.Changes {
		if c := &b.Changes[i]; c.Billing != nil {
			if r.ledgers == nil {
				r.ledgers = map[domain.UnitID][]rent.Entry{}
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

// enter adds a line to the ledger, and leaves the unit as the account stands.
func (u *unitDraft) enter(e domain.LedgerEntry, account rent.Account) {
	ledger := &u.After.Billing.Ledger
	if ledger.Entries == 0 {
		ledger.Number = u.Before.Version + 1
	}
	if ledger.Add(&e.Entry); e.Kind == rent.Opening {
		u.Ledger = nil
	}
	e.Balance = account.Balance
	u.Ledger, u.Entered = append(u.Ledger, e.Entry), append(u.Entered, e)
	u.setAccount(account)
}

func (u *unitDraft) setAccount(a rent.Account) {
	u.After.Balance, u.After.PaidThrough, u.After.Billing.Rent = a.Balance, a.PaidThrough, a.Schedule
}

func (n *update) open(account rent.Account) {
	n.unit.enter(domain.LedgerEntry{Entry: account.Opening(), Note: n.unit.note, Author: n.batch.Author}, account)
}

func (n *update) record(e Entry) {
	u := n.unit
	entry := rent.Entry{Number: u.After.Billing.Ledger.Entries + 1, Kind: e.Kind, Amount: e.Amount, Reverses: e.Reverses}
	account := u.Account()
	account.Record(entry)
	u.enter(domain.LedgerEntry{Entry: entry, Note: u.note, Token: e.Token, Author: n.batch.Author}, account)
	n.stamp(fact.Balance)
	n.stamp(fact.PaidThrough)
}

func (p *Plan) writeLedgers(tx store.FactWriter) error {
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
