package scheduler

import (
	"context"
	"errors"

	"hasp/internal/apply"
	"hasp/internal/store"
)

// heal decides again each location that was written to before the clock went back, and leaves word for its manager.
func heal(ctx context.Context, db *store.DB) error {
	locations, err := store.Reading(ctx, db, (*store.Tx).LocationsWrittenAhead)
	for _, location := range locations {
		err = errors.Join(err, db.WriteBulk(ctx, func(tx *store.Tx) error {
			if err := tx.LockLocation(location); err != nil {
				return err
			}
			if jumped, err := tx.RecordClockJump(location); err != nil || !jumped {
				return err
			}
			return apply.Redecide(tx, location, author)
		}))
	}
	return err
}
