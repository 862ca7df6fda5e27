package domain

import (
	"time"

	"hasp/internal/base/money"
	"hasp/internal/domain/rent"
)

// BookedEntry is a ledger entry with whose it is.
type BookedEntry struct {
	LedgerEntry
	UnitName   string
	UnitULID   string
	Tenant     Person
	TenantULID string
	Former     bool // the tenancy has ended
}

// LedgerKey identifies a ledger, wherever a transfer or a move-out has left it.
type LedgerKey struct {
	Unit   UnitID `json:"unit"`
	Number int64  `json:"number"`
}

// LedgerKey returns the key of the unit's present ledger.
func (u *Unit) LedgerKey() LedgerKey {
	if began := u.Billing.Ledger.Unit; began != 0 {
		return LedgerKey{UnitID(began), u.Billing.Ledger.Number}
	}
	return LedgerKey{u.ID, u.Billing.Ledger.Number}
}

// Deposit is the payments that were taken together.
type Deposit struct {
	ID         ID[Deposit]
	ULID       string
	LocationID LocationID
	Token      string // of the form that sent it
	Digest     string // of what the form held
	At         time.Time
	AuthorName string
	Payments   []Deposited
}

// Total returns the sum of the payments.
func (d Deposit) Total() (sum money.Amount) {
	for _, p := range d.Payments {
		sum = sum.Add(p.Amount)
	}
	return sum
}

// Deposited is one payment, which may cover several of a tenant's units. It is stored as JSON.
type Deposited struct {
	Payer  string       `json:"payer"`
	Amount money.Amount `json:"amount"`
	rent.Receipt
	Parts    []PaymentPart `json:"parts"`
	Reversed bool          `json:"-"` // every part has been
}

// PaymentPart is the ledger entry that a payment made on one unit.
type PaymentPart struct {
	UnitName string       `json:"unit_name"`
	Amount   money.Amount `json:"amount"`
	Ledger   LedgerKey    `json:"ledger"`
	Entry    int          `json:"entry"`
}
