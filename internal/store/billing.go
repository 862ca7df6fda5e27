package store

import (
	"database/sql/driver"
	"time"

	"hasp/internal/base/civil"
	"hasp/internal/domain/forecast"
	"hasp/internal/domain/rent"
)

// Billing is what Hasp itself keeps about a standalone tenancy. It ends with the tenancy.
type Billing struct {
	Rent    rent.Schedule `json:"rent,omitzero"`
	LastDay civil.Date    `json:"last_day,omitzero"` // set by a transfer, which ends the tenancy after it
	Ledger  Ledger        `json:"ledger,omitzero"`
}

// Ledger says where a tenancy's entries are. The zero Ledger has none.
type Ledger struct {
	Number  int64 `json:"number"`          // the unit's version at the first entry
	Entries int   `json:"entries"`         // how many there are
	Opened  int   `json:"opened,omitzero"` // the number of the latest opening
}

// IsZero reports whether there is no rent, ledger or last day.
func (b Billing) IsZero() bool { return b.Rent.IsZero() && b.LastDay.IsZero() && b.Ledger == Ledger{} }

// Equal reports whether nothing differs.
func (b Billing) Equal(other Billing) bool {
	return b.LastDay == other.LastDay && b.Ledger == other.Ledger && b.Rent.Equal(other.Rent)
}

// Outlook is what lies ahead of a unit if nobody does anything. Unlike a decision's
// next change, it counts rent that is scheduled and transfers that will end.
type Outlook struct {
	DueAt     time.Time // when rent is next charged, or the tenancy ends
	ChangesAt time.Time // when the outcome first changes
	LosesOn   civil.Date
	GainsOn   civil.Date
}

// Equal reports whether nothing differs.
func (o Outlook) Equal(other Outlook) bool {
	return o.LosesOn == other.LosesOn && o.GainsOn == other.GainsOn && o.DueAt.Equal(other.DueAt) && o.ChangesAt.Equal(other.ChangesAt)
}

// Standing returns the unit's balance and paid-through date.
func (s *UnitState) Standing() rent.Standing {
	return rent.Standing{Balance: s.Balance, PaidThrough: s.PaidThrough}
}

// ForecastInput returns what a forecast reads about the unit.
func (s *UnitState) ForecastInput() forecast.Unit {
	return forecast.Unit{Unit: s.EngineInput(), Rent: s.Billing.Rent, LastDay: s.Billing.LastDay}
}

// ScheduledUnits returns up to limit units whose rent or last day has come, the longest overdue first.
func (tx *Tx) ScheduledUnits(now time.Time, limit int) ([]DueUnit, error) {
	return tx.unitsDueBy("due_at", now, limit)
}

// sparseJSON is jsonText that stores a zero value as NULL.
type sparseJSON[T interface{ IsZero() bool }] struct{ jsonText[T] }

func asSparseJSON[T interface{ IsZero() bool }](value *T) sparseJSON[T] {
	return sparseJSON[T]{asJSON(value)}
}

func (j sparseJSON[T]) Value() (driver.Value, error) {
	if (*j.value).IsZero() {
		return nil, nil
	}
	return j.jsonText.Value()
}
