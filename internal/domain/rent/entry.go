package rent

import (
	"hasp/internal/base/civil"
	"hasp/internal/base/money"
)

// Kind says what a line of the ledger is.
type Kind string

// The kinds of entry.
const (
	Opening    Kind = "opening" // restates the balance and date; nothing before it counts any more
	Due        Kind = "rent"    // one period's rent
	Fee        Kind = "late_fee"
	Charge     Kind = "charge"
	Payment    Kind = "payment"
	Credit     Kind = "credit"
	WriteOff   Kind = "write_off" // of what a former tenant left owing
	Reversal   Kind = "reversal"
	HandedOver Kind = "handed_over" // a PMS or partner keeps the balance from here on
	Carried    Kind = "carried"     // the balance left with the tenant, for another unit; only in ledgers from before a transfer kept its account
)

// Reversible reports whether an entry of this kind can be taken back.
func (k Kind) Reversible() bool {
	return k == Due || k == Fee || k == Charge || k == Payment || k == Credit || k == WriteOff
}

// Entry is one line of a tenancy's ledger.
type Entry struct {
	Number   int // from 1, in the order of entry
	Kind     Kind
	Amount   money.Amount // what it adds to the balance; an opening's is the whole balance
	From     civil.Date   // the first day of a period, or the day that a late fee fell due
	Through  civil.Date   // the last day of a period, or an opening's paid-through date
	Reverses int          // the number of the entry that it takes back
	Schedule Schedule     // as an opening left it
}

// Standing is the two facts that the checklist reads.
type Standing struct {
	Balance     money.Amount
	PaidThrough civil.Date
}

// Equal reports whether both facts are the same.
func (s Standing) Equal(other Standing) bool {
	return s.PaidThrough == other.PaidThrough && s.Balance.Equal(other.Balance)
}

// Ledger says where a tenancy's entries are. The zero Ledger has none.
type Ledger struct {
	Unit    int64 `json:"unit,omitzero"`   // where it began, once a transfer has taken it elsewhere
	Number  int64 `json:"number"`          // the unit's version at the first entry
	Entries int   `json:"entries"`         // how many there are
	Opened  int   `json:"opened,omitzero"` // the number of the latest opening
}

// Add counts one more entry, and gives it its number.
func (l *Ledger) Add(e *Entry) {
	l.Entries++
	if e.Number = l.Entries; e.Kind == Opening {
		l.Opened = e.Number
	}
}

// Account identifies a ledger that a transfer has moved, and is zero for any other.
func (l Ledger) Account() int64 {
	if l.Unit == 0 {
		return 0
	}
	return l.Unit<<32 + l.Number
}
