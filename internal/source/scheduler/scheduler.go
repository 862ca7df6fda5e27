// Package scheduler decides units again when the date, and nothing else, has changed their answer.
// It works from each unit's due_at and next_change_at alone, so no lost job can leave a decision stale.
package scheduler

import (
	"context"
	"errors"
	"fmt"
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

func catchUp(ctx context.Context, db *store.DB, by domain.Author, find func(*store.Tx, time.Time, int) ([]store.DueUnit, error)) error {
	for {
		due, err := store.Reading(ctx, db, func(tx *store.Tx) ([]store.DueUnit, error) { return find(tx, tx.Now, batchSize) })
		if err != nil {
			return err
		}
		if err := decideAgain(ctx, db, by, due); err != nil || len(due) < batchSize {
			return err
		}
	}
}

// decideAgain writes each location on its own, so that one failure holds up no other.
func decideAgain(ctx context.Context, db *store.DB, by domain.Author, due []store.DueUnit) error {
	changes := map[domain.LocationID][]apply.Change{}
	for _, unit := range due {
		changes[unit.LocationID] = append(changes[unit.LocationID], apply.Change{Unit: unit.ID})
	}
	var failures []error
	for location := range changes {
		err := db.Write(ctx, func(tx *store.Tx) error {
			_, err := apply.Run(tx, apply.Batch{Location: location, Author: by, Changes: changes[location]})
			return err
		})
		if err != nil {
			failures = append(failures, fmt.Errorf("location %d: %w", location, err))
		}
	}
	return errors.Join(failures...)
}

// settlePasses starts and ends the passes whose times have come.
func settlePasses(ctx context.Context, db *store.DB) error {
	locations, err := store.Reading(ctx, db, (*store.Tx).LocationsWithPassesDue)
	for _, location := range locations {
		err = errors.Join(err, db.Write(ctx, func(tx *store.Tx) error { return apply.SettlePasses(tx, location) }))
	}
	return err
}
