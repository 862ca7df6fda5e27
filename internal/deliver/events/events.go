// Package events reads a company's changes of access, in order and with no gaps.
package events

import (
	"context"

	"hasp/internal/base/fault"
	"hasp/internal/domain"
	"hasp/internal/store"
)

// numberBatch keeps each numbering write short, however long nobody has read the feed.
const numberBatch = 5000

// Page is a run of events, and where to go on from.
type Page struct {
	Events []store.FeedEvent
	Next   int64
	More   bool
}

// After returns up to limit of the events in scope that follow a position. Position 0 is the start.
// Every event that was committed before the call is on this page or a later one.
func After(ctx context.Context, db *store.DB, scope domain.Scope, position int64, limit int) (Page, error) {
	for caughtUp := false; ; {
		var unnumbered bool
		page, err := store.Reading(ctx, db, func(tx *store.Tx) (_ Page, err error) {
			if unnumbered, err = tx.HasUnnumberedEvents(scope.Company); err != nil {
				return Page{}, err
			}
			return read(tx, scope, position, limit)
		})
		if err != nil || page.More || caughtUp || !unnumbered {
			return page, err
		}
		numbered, err := store.Writing(ctx, db, func(tx *store.Tx) (int64, error) { return tx.NumberEvents(scope.Company, numberBatch) })
		if err != nil {
			return Page{}, err
		}
		caughtUp = numbered < numberBatch
	}
}

func read(tx *store.Tx, scope domain.Scope, position int64, limit int) (Page, error) {
	head, err := tx.FeedHead(scope.Company)
	if err != nil {
		return Page{}, err
	}
	if position > head {
		return Page{}, fault.Field("after", "This cursor is past the end of the feed. If a backup was restored, start again without one.")
	}
	events, err := tx.FeedEvents(scope, position, limit+1)
	if len(events) > limit {
		return Page{Events: events[:limit], Next: events[limit-1].Position, More: true}, err
	}
	return Page{Events: events, Next: head}, err // past other locations' events too
}
