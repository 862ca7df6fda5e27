package apply

import (
	"slices"

	"hasp/internal/base/fault"
	"hasp/internal/base/money"
	"hasp/internal/domain"
	"hasp/internal/domain/rent"
	"hasp/internal/store"
)

// loadLedgers reads the entries of the units whose paid-through date may have to be worked out again.
func (r *rows) loadLedgers(tx *store.Tx, b *Batch) (err error) {
	for i := 0; i < len(b.Changes) && err == nil; i++ {
		c := &b.Changes[i]
		if c.Billing == nil || c.Unit == 0 {
			continue
		}
		if r.ledgers == nil {
			r.ledgers = map[domain.UnitID][]rent.Entry{}
		}
		var unit domain.Unit
		if unit, err = tx.UnitByID(c.Unit); fault.Is(err, fault.NotFound) {
			err = nil // the plan refuses the change
		} else if unit.Billing = c.Billing.Resume.Or(unit.Billing); err == nil && unit.Billing.Ledger.Entries > 0 {
			r.ledgers[c.Unit], err = tx.WholeLedger(&unit)
		}
	}
	return err
}

// enter adds a line to the ledger, and leaves the unit as the account stands.
func (u *unitDraft) enter(e domain.LedgerEntry, account rent.Account) {
	ledger := &u.After.Billing.Ledger
	if ledger.Number == 0 {
		ledger.Number = u.Before.Version + 1
	}
	ledger.Add(&e.Entry)
	e.Balance = account.Balance
	u.Ledger, u.Entered = append(u.Ledger, e.Entry), append(u.Entered, e)
	u.enteredIn = append(u.enteredIn, *ledger)
	u.setAccount(account)
}

func (u *unitDraft) setAccount(a rent.Account) {
	u.After.Balance, u.After.PaidThrough, u.After.Billing.Rent, u.After.Billing.Late = a.Balance, a.PaidThrough, a.Schedule, a.Late
}

func (u *unitDraft) open(account rent.Account, by domain.Author, note string) {
	u.enter(domain.LedgerEntry{Entry: account.Opening(), Note: note, Author: by}, account)
}

// takeOver opens the ledger at a balance that it has not been keeping.
func (u *unitDraft) takeOver(by domain.Author) {
	if u.After.Occupied && !u.After.Balance.IsZero() {
		u.open(u.Account(), by, u.note)
	}
}

// handOver takes a balance off the ledger, since a PMS or partner keeps it from now on.
func (u *unitDraft) handOver(balance money.Amount, by domain.Author) {
	if theirs := u.Account(); u.After.Billing.Ledger.Entries > 0 && !balance.IsZero() {
		u.enter(domain.LedgerEntry{Entry: rent.Entry{Kind: rent.HandedOver, Amount: balance.Neg()}, Author: by}, rent.Account{})
		u.setAccount(theirs)
	}
}

func (u *unitDraft) record(e Entry, by domain.Author) {
	if u.After.Billing.Ledger.Entries == 0 && !u.After.Balance.IsZero() {
		u.open(u.Account(), by, "") // so that the ledger adds up to the balance
	}
	entry := rent.Entry{Number: u.After.Billing.Ledger.Entries + 1, Kind: e.Kind, Amount: e.Amount, Reverses: e.Reverses}
	account, reopen := u.Account(), false
	if e.Kind == rent.Reversal {
		reopen = account.Reverse(entry)
	} else {
		account.Record(entry)
	}
	u.enter(domain.LedgerEntry{Entry: entry, Receipt: e.Receipt, Note: u.note, Token: e.Token, Author: by}, account)
	if reopen {
		u.open(account, by, "")
	}
}

func (p *Plan) writeLedgers(tx store.FactWriter) (err error) {
	for i := 0; i < len(p.changed) && err == nil; i++ {
		err = writeLedger(tx, p.changed[i])
	}
	if err == nil && !p.Location.KeepsBooks && slices.ContainsFunc(p.changed, (*unitDraft).usesBooks) {
		return tx.OpenBooks(p.Location.ID)
	}
	return err
}

// usesBooks reports whether the unit has a rent or takes an entry. A balance that is only typed or imported does not count.
func (u *unitDraft) usesBooks() bool {
	return !u.After.Billing.Rent.IsZero() || slices.ContainsFunc(u.Entered, func(e domain.LedgerEntry) bool { return e.Kind.Reversible() })
}

func writeLedger(tx store.FactWriter, u *unitDraft) error {
	for i, e := range u.Entered {
		unit := u.After
		e.At, unit.Billing.Ledger = tx.Now, u.enteredIn[i]
		if err := tx.AppendEntry(&unit, &e); err != nil {
			return err
		}
	}
	return nil
}
