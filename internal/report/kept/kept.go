// Package kept remembers what was worked out about each location, so that a page about a thousand of them
// looks again only at those that changed. Every read checks the stored revision, so it is right across servers.
package kept

import (
	"context"
	"sync"
	"time"

	"hasp/internal/base/civil"
	"hasp/internal/domain"
	"hasp/internal/store"
)

// RefreshEvery is how often a server calls Refresh.
const RefreshEvery = 30 * time.Second

// Cache holds one value for each location, until its revision moves or its day ends. Values are shared: do not change one.
type Cache[T any] struct {
	work func(*store.Tx, *domain.Location) (T, error)

	mu      sync.RWMutex
	entries map[domain.LocationID]*entry[T]
}

type entry[T any] struct {
	value       T
	revision    domain.Revision
	from, until time.Time
}

// New returns a cache of what work finds.
func New[T any](work func(*store.Tx, *domain.Location) (T, error)) *Cache[T] {
	return &Cache[T]{work: work, entries: map[domain.LocationID]*entry[T]{}}
}

// Of returns the value at each location, in order. Call it only in a read: a write may yet be rolled back.
func (c *Cache[T]) Of(tx *store.Tx, locations []store.LocationRevision) ([]T, error) {
	values := make([]T, len(locations))
	for i, l := range locations {
		e := c.current(l, tx.Now)
		if e == nil {
			var err error
			if e, err = c.renew(tx, l.ID); err != nil {
				return nil, err
			}
		}
		values[i] = e.value
	}
	return values, nil
}

// Refresh does ahead of time what a reader would otherwise wait for. Each location has a short read of its own.
func (c *Cache[T]) Refresh(ctx context.Context, db *store.DB) error {
	locations, err := store.Reading(ctx, db, func(tx *store.Tx) ([]store.LocationRevision, error) {
		return tx.LocationRevisions(domain.Everything)
	})
	for _, l := range locations {
		if err == nil && c.current(l, db.Now()) == nil {
			_, err = store.Reading(ctx, db, func(tx *store.Tx) (*entry[T], error) { return c.renew(tx, l.ID) })
		}
	}
	return err
}

func (c *Cache[T]) current(l store.LocationRevision, now time.Time) *entry[T] {
	c.mu.RLock()
	defer c.mu.RUnlock()
	if e := c.entries[l.ID]; e != nil && e.revision == l.Revision && !now.Before(e.from) && now.Before(e.until) {
		return e
	}
	return nil
}

func (c *Cache[T]) renew(tx *store.Tx, id domain.LocationID) (*entry[T], error) {
	at, err := tx.LocationByID(id)
	if err != nil {
		return nil, err
	}
	value, err := c.work(tx, &at)
	if err != nil {
		return nil, err
	}
	zone := at.Policy.Zone
	today := civil.Of(tx.Now, zone)
	e := &entry[T]{value, at.Revision, today.Start(zone), today.AddDays(1).Start(zone)}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.entries[id] = e
	return e, nil
}
