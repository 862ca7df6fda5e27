// Package clock decides units again when the date, and nothing else, has changed their answer.
// It works from each unit's next_change_at alone, so no lost job can leave a decision stale.
package clock

import (
	"context"
	"errors"
	"fmt"
	"time"

	"hasp/internal/apply"
	"hasp/internal/store"
)

// Tick is how often a server catches up.
const Tick = 500 * time.Millisecond

const batchSize = 5000

var author = store.Author{Name: "Hasp", Via: store.ViaClock}

// CatchUp decides every unit whose next change has come.
func CatchUp(ctx context.Context, db *store.DB) error {
	for {
		due, err := store.Reading(ctx, db, func(tx *store.Tx) ([]store.DueUnit, error) { return tx.DueUnits(tx.Now, batchSize) })
		if err != nil {
			return err
		}
		if err := decideAgain(ctx, db, due); err != nil || len(due) < batchSize {
			return err
		}
	}
}

// decideAgain writes each location on its own, so that one failure holds up no other.
func decideAgain(ctx context.Context, db *store.DB, due []store.DueUnit) error {
	changes := map[store.LocationID][]apply.Change{}
	for _, unit := range due {
		changes[unit.LocationID] = append(changes[unit.LocationID], apply.Change{Unit: unit.ID})
	}
	var failures []error
	for location := range changes {
		err := db.Write(ctx, func(tx *store.Tx) error {
			_, err := apply.Run(tx, apply.Batch{Location: location, Author: author, Changes: changes[location]})
			return err
		})
		if err != nil {
			failures = append(failures, fmt.Errorf("location %d: %w", location, err))
		}
	}
	return errors.Join(failures...)
}
