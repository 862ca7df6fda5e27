// Package upgrade_test holds a small database from each release, which every later version must open whole.
package upgrade_test

import (
	"database/sql"
	"encoding/json"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"testing"
	"time"

	"hasp/internal/app"
	"hasp/internal/base/crypt"
	"hasp/internal/base/fault"
	"hasp/internal/base/outbound"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/source/pmssync/pmssynctest"
	"hasp/internal/store"
	"hasp/migrations"
)

// Both are invented, and guard only the demo's invented data.
const (
	secretKey = "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"
	password  = "an invented fixture password"
)

const databaseFile, manifestFile = "hasp.db.gz", "manifest.json"

// manifest is what a release saw in its own database.
type manifest struct {
	MadeAt     time.Time         `json:"made_at"`
	Token      string            `json:"api_token"`
	Migrations map[string]string `json:"migration_sha256"`
	Rows       map[string]int    `json:"rows"`
	Contents   map[string]site   `json:"locations"`
}

// site is one location, read as the product reads it. Its long lists are kept as hashes.
type site struct {
	Units     int               `json:"units"`
	History   int               `json:"history_entries"`
	Locks     int               `json:"locks"`
	Outcomes  string            `json:"outcomes_sha256"` // of each unit now, and after each of its changes
	LockKeys  string            `json:"lock_keys_sha256"`
	Connector outbound.Settings `json:"pms_settings,omitzero"`
	Webhook   string            `json:"webhook_secret_sha256,omitzero"`
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eachRelease(t *testing.T, test func(t *testing.T, dir string, m manifest)) {
	releases, err := os.ReadDir("testdata")
	must(t, err)
	for _, release := range releases {
		t.Run(release.Name(), func(t *testing.T) {
			dir := filepath.Join("testdata", release.Name())
			described, err := os.ReadFile(filepath.Join(dir, manifestFile))
			must(t, err)
			var m manifest
			must(t, json.Unmarshal(described, &m))
			test(t, dir, m)
		})
	}
}

func open(t *testing.T, dir string, now time.Time) *app.App {
	config := app.Config{DataDir: dir, SecretKey: secretKey, Clock: func() time.Time { return now }}
	pmssynctest.Configure(&config)
	a, err := app.Open(t.Context(), config)
	must(t, err)
	t.Cleanup(func() { a.Close() })
	return a
}

func checksums(t *testing.T) map[string]string {
	files, err := migrations.Files.ReadDir(".")
	must(t, err)
	sums := map[string]string{}
	for _, file := range files {
		text, err := fs.ReadFile(migrations.Files, file.Name())
		must(t, err)
		sums[file.Name()] = crypt.Hash(string(text))
	}
	return sums
}

func countRows(t *testing.T, file string) map[string]int {
	db, err := sql.Open("sqlite", file)
	must(t, err)
	defer db.Close()
	var listed []byte
	must(t, db.QueryRow(`SELECT json_group_object(name, 0) FROM sqlite_schema
		WHERE type = 'table' AND name NOT LIKE 'sqlite%' AND name NOT LIKE 'river%' AND name NOT LIKE 'goose%'`).Scan(&listed))
	var rows map[string]int
	must(t, json.Unmarshal(listed, &rows))
	for table := range rows {
		var n int
		must(t, db.QueryRow(`SELECT COUNT(*) FROM `+table).Scan(&n))
		rows[table] = n
	}
	return rows
}

func read[T any](t *testing.T, a *app.App, query func(*store.Tx) (T, error)) T {
	t.Helper()
	value, err := store.Reading(t.Context(), a.DB, query)
	must(t, err)
	return value
}

func contentsOf(t *testing.T, a *app.App) map[string]site {
	sites := map[string]site{}
	for _, at := range read(t, a, func(tx *store.Tx) ([]domain.Location, error) { return tx.Locations(domain.Everything, domain.Page{}) }) {
		var s site
		for _, u := range read(t, a, func(tx *store.Tx) ([]domain.Unit, error) { return tx.UnitsAt(at.ID) }) {
			s.Units++
			s.Outcomes = crypt.Hash(s.Outcomes + u.Name + u.Balance.String() + u.Decision.Outcome.String())
			for _, h := range read(t, a, func(tx *store.Tx) ([]domain.HistoryEntry, error) { return tx.History(u.ID, u.Version, math.MaxInt32) }) {
				s.History++
				s.Outcomes = crypt.Hash(s.Outcomes + h.After.Name + h.After.Balance.String() + h.After.Outcome.String())
			}
		}
		for _, lock := range read(t, a, func(tx *store.Tx) ([]domain.Lock, error) { return tx.Locks(at.ID, domain.Page{}) }) {
			key, err := a.Locksmith.Key(lock)
			must(t, err)
			s.Locks++
			s.LockKeys = crypt.Hash(s.LockKeys + string(key))
		}
		if setup, err := a.Sync.SetupOf(t.Context(), permission.CommandLine(at.CompanyID), at.ULID); !fault.Is(err, fault.NotFound) {
			must(t, err)
			s.Connector, s.Webhook = setup.Settings, crypt.Hash(setup.WebhookSecret)
		}
		sites[at.Name] = s
	}
	return sites
}
