package scheduler

import (
	"context"

	"hasp/internal/store"
)

// redraw tells open pages that a day or a snooze has ended, which changes what they say though no unit changes.
func redraw(ctx context.Context, db *store.DB) error {
	due, err := store.Reading(ctx, db, (*store.Tx).LocationsToRedraw)
	for _, location := range due {
		if err == nil {
			err = db.Write(ctx, func(tx *store.Tx) error { return tx.Redraw(location) })
		}
	}
	return err
}
