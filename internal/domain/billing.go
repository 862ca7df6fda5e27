package domain

import (
	"time"

	"hasp/internal/base/civil"
	"hasp/internal/base/money"
	"hasp/internal/domain/rent"
)

// Billing is what Hasp itself keeps about a standalone tenancy. It ends with the tenancy.
type Billing struct {
	Rent    rent.Schedule `json:"rent,omitzero"`
	LastDay civil.Date    `json:"last_day,omitzero"` // set by a transfer, which ends the tenancy after it
	Ledger  rent.Ledger   `json:"ledger,omitzero"`
}

// IsZero reports whether there is no rent, ledger or last day.
func (b Billing) IsZero() bool {
	return b.Rent.IsZero() && b.LastDay.IsZero() && b.Ledger == rent.Ledger{}
}

// Equal reports whether nothing differs.
func (b Billing) Equal(other Billing) bool {
	return b.LastDay == other.LastDay && b.Ledger == other.Ledger && b.Rent.Equal(other.Rent)
}

// LedgerEntry is one line of a tenancy's ledger, with who made it and when.
type LedgerEntry struct {
	rent.Entry
	Balance  money.Amount // afterwards
	Note     string
	Token    string // of the form that sent it
	At       time.Time
	Author   Author
	Reversed bool // by a later entry
}
