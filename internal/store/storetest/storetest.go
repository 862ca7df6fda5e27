// Package storetest gives tests a real database and a clock that they move by hand.
package storetest

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"hasp/internal/ops/jobs"
	"hasp/internal/store"
)

// Clock is a clock that stands still until it is moved.
type Clock struct {
	mu  sync.Mutex
	now time.Time
}

// NewClock returns a clock at 18:00 UTC on Monday 15 June 2026.
func NewClock() *Clock { return &Clock{now: time.Date(2026, 6, 15, 18, 0, 0, 0, time.UTC)} }

// Now returns the clock's time.
func (c *Clock) Now() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.now
}

// Set moves the clock to t.
func (c *Clock) Set(t time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.now = t
}

// Advance moves the clock forward.
func (c *Clock) Advance(d time.Duration) { c.Set(c.Now().Add(d)) }

// Open returns an empty, migrated database that is closed when the test ends.
func Open(t testing.TB, clock store.Clock) *store.DB {
	t.Helper()
	db, err := store.Open(t.Context(), Prepare(t, t.TempDir()), clock)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	if err := jobs.Migrate(t.Context(), db); err != nil {
		t.Fatal(err)
	}
	return db
}

// Prepare makes an empty database for one test and returns its address:
// a file in dir, or a URL when tests run on PostgreSQL.
func Prepare(t testing.TB, dir string) string {
	t.Helper()
	if OnPostgres() {
		return preparePostgres(t, dir)
	}
	path := filepath.Join(dir, store.FileName)
	migrated, err := migratedFile()
	if err == nil {
		err = os.WriteFile(path, migrated, 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// migratedFile runs the migrations once for a whole package of tests.
var migratedFile = sync.OnceValues(func() ([]byte, error) {
	dir, err := os.MkdirTemp("", "hasp-test-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, store.FileName)
	if err := migrate(path); err != nil {
		return nil, err
	}
	return os.ReadFile(path)
})

func migrate(address string) error {
	db, err := store.Open(context.Background(), address, time.Now)
	if err != nil {
		return err
	}
	return errors.Join(jobs.Migrate(context.Background(), db), db.Close())
}
