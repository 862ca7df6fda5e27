// Package scheduler decides units again when the date, and nothing else, has changed their answer.
// It works from each unit's due_at and next_change_at alone, so no lost job can leave a decision stale.
package scheduler

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"hasp/internal/apply"
	"hasp/internal/domain"
	"hasp/internal/store"
)

// Tick is how often a server catches up.
const Tick = 500 * time.Millisecond

const batchSize = 5000

var author = domain.Author{Name: "Hasp", Via: domain.ViaClock}

// CatchUp charges the rent and ends the transfers that have fallen due, and then decides every unit whose next change has come.
// First it decides again whatever was decided in the future.
func CatchUp(ctx context.Context, db *store.DB) error {
	return errors.Join(heal(ctx, db), catchUp(ctx, db, apply.Scheduler, (*store.Tx).ScheduledUnits), catchUp(ctx, db, author, (*store.Tx).DueUnits), settlePasses(ctx, db), redraw(ctx, db))
}

// KeepUp is CatchUp for a server's timer. It passes over a location that another write holds, and the next tick returns to it.
func KeepUp(ctx context.Context, db *store.DB) error {
	if err := CatchUp(store.WithoutWaiting(ctx), db); !onlyBusy(err) {
		return err
	}
	return nil
}

func onlyBusy(err error) bool {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		return !slices.ContainsFunc(joined.Unwrap(), func(err error) bool { return !onlyBusy(err) })
	}
	return errors.Is(err, store.ErrBusy)
}

type findDue func(tx *store.Tx, now time.Time, limit int, except []domain.LocationID) ([]store.DueUnit, error)

// catchUp writes each location on its own, so that people's writes go ahead between them and one failure holds up no other.
func catchUp(ctx context.Context, db *store.DB, by domain.Author, find findDue) (failures error) {
	var failed []domain.LocationID
	for {
		due, err := store.Reading(ctx, db, func(tx *store.Tx) ([]store.DueUnit, error) { return find(tx, tx.Now, batchSize, failed) })
		if err != nil {
			return errors.Join(failures, err)
		}
		changes := map[domain.LocationID][]apply.Change{}
		for _, unit := range due {
			changes[unit.LocationID] = append(changes[unit.LocationID], apply.Change{Unit: unit.ID})
		}
		for location := range changes {
			err := db.Write(ctx, func(tx *store.Tx) error {
				_, err := apply.Run(tx, apply.Batch{Location: location, Author: by, Changes: changes[location]})
				return err
			})
			if err != nil {
				failed, failures = append(failed, location), errors.Join(failures, fmt.Errorf("location %d: %w", location, err))
			}
		}
		if len(due) < batchSize {
			return failures
		}
	}
}

// settlePasses starts and ends the passes whose times have come.
func settlePasses(ctx context.Context, db *store.DB) error {
	locations, err := store.Reading(ctx, db, (*store.Tx).LocationsWithPassesDue)
	for _, location := range locations {
		err = errors.Join(err, db.Write(ctx, func(tx *store.Tx) error { return apply.SettlePasses(tx, location) }))
	}
	return err
}
