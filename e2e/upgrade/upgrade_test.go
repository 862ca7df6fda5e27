package upgrade_test

import (
	"compress/gzip"
	"database/sql"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/pressly/goose/v3"

	"hasp/internal/app"
	"hasp/internal/identity/account"
	"hasp/internal/ops/integrity"
	"hasp/internal/store"
	"hasp/migrations"
)

func TestReleasedMigrationsAreUnchanged(t *testing.T) {
	now := checksums(t)
	eachRelease(t, func(t *testing.T, _ string, m manifest) {
		last := slices.Max(slices.Collect(maps.Keys(m.Migrations)))
		released := maps.Clone(now)
		maps.DeleteFunc(released, func(name, _ string) bool { return name > last })
		if diff := cmp.Diff(m.Migrations, released); diff != "" {
			t.Errorf("installs have already run these, so put the change in a new migration after them:\n%s", diff)
		}
	})
}

func TestEveryReleasesDatabaseOpensWhole(t *testing.T) {
	eachRelease(t, func(t *testing.T, fixture string, m manifest) {
		file := filepath.Join(t.TempDir(), store.FileName)
		unpack(t, filepath.Join(fixture, databaseFile), file)
		a := open(t, filepath.Dir(file), m.MadeAt)

		rows := countRows(t, file)
		rows["pms_api_calls"] = rows["calls"] // its name since every kind of call has shared it
		for table, had := range m.Rows {
			if rows[table] < had {
				t.Errorf("%s had %d rows, and has %d", table, had, rows[table])
			}
		}
		if diff := cmp.Diff(m.Contents, contentsOf(t, a)); diff != "" {
			t.Errorf("the locations read differently:\n%s", diff)
		}
		if !slices.ContainsFunc(slices.Collect(maps.Values(m.Contents)), func(s site) bool { return s.Locks > 0 && s.History > 0 && len(s.Connector) > 0 }) {
			t.Error("the fixture has no location with locks, history and a PMS")
		}
		report, err := integrity.Check(t.Context(), a.DB)
		must(t, err)
		if len(report.Problems) > 0 {
			t.Errorf("the check found %q", report.Problems)
		}
		_, err = a.Accounts.SignIn(t.Context(), account.Credentials{Email: "admin@example.test", Password: password})
		must(t, err)
		_, err = a.Tokens.Authenticate(t.Context(), m.Token)
		must(t, err)
	})
}

func unpack(t *testing.T, from, to string) {
	packed, err := os.Open(from)
	must(t, err)
	defer packed.Close()
	unpacked, err := gzip.NewReader(packed)
	must(t, err)
	database, err := io.ReadAll(unpacked)
	must(t, err)
	must(t, os.WriteFile(to, database, 0o600))
}

// migrateTo opens a database file, and takes it no further than an earlier schema.
func migrateTo(t *testing.T, file string, schema int64) *sql.DB {
	db, err := sql.Open("sqlite", file)
	must(t, err)
	migrator, err := goose.NewProvider(goose.DialectSQLite3, db, migrations.Files)
	must(t, err)
	_, err = migrator.UpTo(t.Context(), schema)
	must(t, err)
	return db
}

func TestNothingIsMigratedWithoutABackup(t *testing.T) {
	dir := t.TempDir()
	file, backups := filepath.Join(dir, store.FileName), filepath.Join(dir, "backups")
	must(t, migrateTo(t, file, 1).Close())
	before := countRows(t, file)

	must(t, os.WriteFile(backups, nil, 0o600))
	if _, err := app.Open(t.Context(), app.Config{DataDir: dir}); err == nil || !strings.Contains(err.Error(), "could not be backed up") {
		t.Fatalf("with nowhere to back up, got %v", err)
	}

	must(t, os.Remove(backups))
	open(t, dir, time.Date(2026, 6, 15, 18, 0, 0, 0, time.UTC))
	if diff := cmp.Diff(before, countRows(t, filepath.Join(backups, "schema1-20260615T180000Z.db"))); diff != "" {
		t.Errorf("the backup is not the database as it was:\n%s", diff)
	}
	if len(countRows(t, file)) <= len(before) {
		t.Error("the database was not migrated")
	}
}
