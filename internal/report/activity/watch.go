package activity

import (
	"context"
	"sync"
	"time"

	"hasp/internal/domain"
	"hasp/internal/store"
)

const watchEvery = 400 * time.Millisecond

// Watcher reads the database once for all of a server's live pages, and only while there are any.
// So it also hears of other servers' and commands' writes.
type Watcher struct {
	db *store.DB

	mu      sync.Mutex
	waiting map[chan struct{}]watch
	running bool
}

type watch struct {
	scope domain.Scope
	seen  domain.Revision
}

// NewWatcher returns a watcher of db.
func NewWatcher(db *store.DB) *Watcher { return &Watcher{db: db, waiting: map[chan struct{}]watch{}} }

// Wait returns nil once a scope's revision may no longer be the one seen, and otherwise ends with ctx.
// The caller reads the revision again, and so also meets any error that the watcher did.
func (w *Watcher) Wait(ctx context.Context, scope domain.Scope, seen domain.Revision) error {
	moved := make(chan struct{})
	w.mu.Lock()
	if w.waiting[moved] = (watch{scope, seen}); !w.running {
		w.running = true
		go w.run(context.WithoutCancel(ctx))
	}
	w.mu.Unlock()

	select {
	case <-moved:
		return nil
	case <-ctx.Done():
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(w.waiting, moved)
		return ctx.Err()
	}
}

func (w *Watcher) run(ctx context.Context) {
	var known revisions
	for time.Sleep(watchEvery); w.needed(); time.Sleep(watchEvery) {
		err := w.db.Read(ctx, known.refresh)
		w.mu.Lock()
		for moved, page := range w.waiting {
			if err != nil || known.of(page.scope) != page.seen {
				close(moved)
				delete(w.waiting, moved)
			}
		}
		w.mu.Unlock()
	}
}

func (w *Watcher) needed() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.running = len(w.waiting) > 0
	return w.running
}

// revisions are those of a whole install at one moment.
type revisions struct {
	total      domain.Revision
	byCompany  map[domain.CompanyID]domain.Revision
	byLocation map[domain.LocationID]domain.Revision
}

// refresh reads only the total unless that has moved, since revisions never go down.
func (r *revisions) refresh(tx *store.Tx) error {
	total, err := tx.Revision(domain.Everything)
	if err != nil || total == r.total {
		return err
	}
	all, err := tx.LocationRevisions(domain.Everything)
	if err != nil {
		return err
	}
	*r = revisions{total, map[domain.CompanyID]domain.Revision{}, make(map[domain.LocationID]domain.Revision, len(all))}
	for _, at := range all {
		r.byCompany[at.Company] += at.Revision
		r.byLocation[at.ID] = at.Revision
	}
	return nil
}

func (r *revisions) of(scope domain.Scope) (sum domain.Revision) {
	switch {
	case scope.Limited:
		for _, location := range scope.Locations {
			sum += r.byLocation[location]
		}
		return sum
	case scope.EveryCompany:
		return r.total
	}
	return r.byCompany[scope.Company]
}
