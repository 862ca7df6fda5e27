// Package billing is what staff do with a standalone tenancy's money: start its rent, and
// record what is paid and charged. It records money, and moves none.
package billing

import (
	"cmp"

	"hasp/internal/apply"
	"hasp/internal/base/civil"
	"hasp/internal/base/fault"
	"hasp/internal/base/money"
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/domain/rent"
	"hasp/internal/explain"
	"hasp/internal/manage/unit"
	"hasp/internal/store"
)

// Entry is a payment, a charge or a credit, as it is typed.
type Entry struct {
	Kind         rent.Kind
	Amount       money.Amount // above zero, whatever the kind
	Note         string
	rent.Receipt        // of a payment
	Token        string // the same in two copies of one form, so that only the first is recorded
}

// Record adds an entry to a tenancy's ledger.
func Record(e Entry) unit.Action {
	return unit.NewAction("Recorded a "+string(e.Kind)+" on %s", func(tx *store.Tx, u *domain.Unit, at domain.Location) (apply.Change, error) {
		var problems fault.Fields
		entry := apply.Entry{Kind: e.Kind, Amount: e.Amount.Neg(), Token: e.Token}
		switch e.Kind {
		case rent.Charge:
			entry.Amount = e.Amount
		case rent.Payment, rent.Credit:
		default:
			problems.Add("kind", "Choose a payment, a charge or a credit.")
		}
		if e.Kind == rent.Payment {
			entry.Receipt = checkReceipt(&problems, e.Receipt, civil.Of(tx.Now, at.Policy.Zone))
		}
		if !e.Amount.IsPositive() {
			problems.Add("amount", "Enter an amount above zero.")
		}
		if len(e.Token) > text.MaxLength {
			problems.Add("once", "This form is damaged. Open it again.")
		}
		note := problems.Line("note", e.Note)
		if err := problems.Err(); err != nil {
			return apply.Change{}, err
		}
		if e.Token != "" {
			if repeat, err := tx.HasEntry(u, e.Token, entry.Amount); repeat || err != nil {
				return apply.Change{}, err
			}
		}
		return apply.Change{Billing: &apply.Billing{Entry: entry}, Note: note}, takesMoney(u)
	}).WithDetail(func(format explain.Formatter, _ domain.Snapshot) string { return ": " + format.Money(e.Amount) })
}

// Reverse takes back the entry with that number, as for a mistake or a bounced cheque. Doing so again does nothing.
func Reverse(number int, note string) unit.Action {
	return unit.NewAction("Reversed a ledger entry on %s", func(tx *store.Tx, u *domain.Unit, _ domain.Location) (apply.Change, error) {
		entry, err := tx.LedgerEntry(u, number)
		if err != nil || entry.Reversed {
			return apply.Change{}, err
		}
		if !entry.Kind.Reversible() {
			return apply.Change{}, fault.New(fault.Conflict, "Only rent, a charge, a payment or a credit can be reversed.")
		}
		var problems fault.Fields
		change := apply.Change{
			Billing: &apply.Billing{Entry: apply.Entry{Kind: rent.Reversal, Amount: entry.Amount.Neg(), Reverses: number}},
			Note:    problems.Line("note", note),
		}
		return change, cmp.Or(problems.Err(), takesMoney(u))
	}).WithDetail(func(format explain.Formatter, u domain.Snapshot) string {
		return ", leaving a balance of " + format.Money(u.Balance)
	})
}
