package jobs

import (
	"context"

	"hasp/internal/store"
)

// EnqueueDue adds a job for each thing that a query finds due, and returns how many it found.
// It is for a timer, and writes nothing while nothing is due.
func EnqueueDue[T any](ctx context.Context, db *store.DB, due func(*store.Tx) ([]T, error), job func(T) store.Job) (int, error) {
	found, err := store.Reading(ctx, db, due)
	if err != nil || len(found) == 0 {
		return 0, err
	}
	return len(found), db.Write(ctx, func(tx *store.Tx) error {
		for _, each := range found {
			if err := tx.Enqueue(job(each)); err != nil {
				return err
			}
		}
		return nil
	})
}

// ShuttingDown reports whether the server that is running a job has begun to stop.
func ShuttingDown(ctx context.Context) bool {
	select {
	case <-Stopping(ctx):
		return true
	default:
		return false
	}
}
