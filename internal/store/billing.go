package store

import (
	"database/sql/driver"
	"time"
)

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
