// Package storetest gives tests a real database and a clock that they move by hand.
package storetest

import (
	"context"
	"crypto/rand"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"hasp/internal/store"
)

// PostgresEnv names the variable that, set to a server's URL, runs tests on PostgreSQL.
const PostgresEnv = "HASP_TEST_POSTGRES"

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
	if err := db.Migrate(t.Context()); err != nil {
		t.Fatal(err)
	}
	return db
}

// Prepare makes an empty database for one test and returns its address:
// a file in dir, or a URL when tests run on PostgreSQL.
func Prepare(t testing.TB, dir string) string {
	t.Helper()
	if server := os.Getenv(PostgresEnv); server != "" {
		return createDatabase(t, server)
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
	db, err := store.Open(context.Background(), path, time.Now)
	if err != nil {
		return nil, err
	}
	if err := db.Migrate(context.Background()); err != nil {
		db.Close()
		return nil, err
	}
	if err := db.Close(); err != nil {
		return nil, err
	}
	return os.ReadFile(path)
})

func createDatabase(t testing.TB, server string) string {
	t.Helper()
	address, err := url.Parse(server)
	if err != nil {
		t.Fatal(err)
	}
	run := func(statement string) {
		conn, err := pgx.Connect(context.Background(), server)
		if err != nil {
			t.Fatal(err)
		}
		defer conn.Close(context.Background())
		if _, err := conn.Exec(context.Background(), statement); err != nil {
			t.Fatal(err)
		}
	}
	name := "test_" + strings.ToLower(rand.Text())
	run("CREATE DATABASE " + name)
	t.Cleanup(func() { run("DROP DATABASE " + name + " WITH (FORCE)") })
	address.Path = "/" + name
	return address.String()
}
