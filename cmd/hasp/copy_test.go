package main

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"hasp/internal/app"
	"hasp/internal/demo"
	"hasp/internal/domain"
	"hasp/internal/identity/account"
	"hasp/internal/ops/jobs/jobargs"
	"hasp/internal/ops/jobs/jobstest"
	"hasp/internal/store"
	"hasp/internal/store/storetest"
)

// onSQLite returns a terminal whose install is on SQLite, and the URL of an empty database to copy it to.
func onSQLite(t *testing.T) (terminal, string) {
	return terminal{t, map[string]string{"HASP_DATA": t.TempDir()}}, storetest.BarePostgres(t)
}

func (s terminal) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// query reads past the store, and returns sorted rows that look the same on either engine.
func (s terminal) query(address, query string) (lines []string) {
	s.Helper()
	driver := "sqlite"
	if store.IsPostgres(address) {
		driver = "pgx"
	}
	db, err := sql.Open(driver, address)
	s.must(err)
	defer db.Close()
	rows, err := db.QueryContext(s.Context(), query)
	s.must(err)
	defer rows.Close()
	names, err := rows.Columns()
	s.must(err)
	values, targets := make([]any, len(names)), make([]any, len(names))
	for i := range values {
		targets[i] = &values[i]
	}
	for rows.Next() {
		s.must(rows.Scan(targets...))
		for i, value := range values {
			if on, ok := value.(bool); ok {
				values[i] = map[bool]int{true: 1}[on]
			}
		}
		lines = append(lines, strings.TrimSpace(fmt.Sprintln(values...)))
	}
	s.must(rows.Err())
	slices.Sort(lines)
	return lines
}

func (s terminal) file() string { return filepath.Join(s.env["HASP_DATA"], store.FileName) }

func TestCopyMovesAWholeInstall(t *testing.T) {
	s, target := onSQLite(t)
	ctx, clock := t.Context(), &demo.Clock{Real: time.Now}
	config := app.Config{DataDir: s.env["HASP_DATA"], Clock: clock.Now, PasswordCost: account.Cost{MemoryKiB: 8, Passes: 1}}
	original, err := app.Open(ctx, config)
	s.must(err)
	const password = "a demo password"
	s.must(demo.Seed(ctx, original, clock, demo.Size{Locations: 3, Units: 20}, password))
	session, err := original.Accounts.SignIn(ctx, account.Credentials{Email: demo.SignIns[0].Email, Password: password})
	s.must(err)
	askForSweep := func(tx *store.Tx) error {
		return tx.Enqueue(jobargs.Read{Location: 1, Mechanism: string(domain.MechanismSweep), Queue: jobargs.Bulk})
	}
	s.must(original.DB.Write(ctx, askForSweep))
	s.must(original.Close())

	waiting := s.query(s.file(), `SELECT COUNT(*) FROM river_job`)[0] // the sweep, and the demo's notices
	s.hasp("", 0, "copy --to "+target, "and "+waiting+" waiting jobs", "60 units at 3 locations", app.KeyFileName)
	for _, table := range s.query(target, `SELECT tablename::text FROM pg_tables WHERE schemaname = 'public' AND tablename !~ '^(river|goose)_'`) {
		if diff := cmp.Diff(s.query(s.file(), "SELECT * FROM "+table), s.query(target, "SELECT * FROM "+table)); diff != "" {
			t.Errorf("%s differs: %.1000s", table, diff)
		}
	}
	const constraints = `SELECT conname::text, pg_get_constraintdef(oid) FROM pg_constraint WHERE connamespace = 'public'::regnamespace`
	if diff := cmp.Diff(s.query(storetest.Prepare(t, t.TempDir()), constraints), s.query(target, constraints)); diff != "" {
		t.Error(diff)
	}
	s.hasp("", 1, "copy --to "+target, "already holds an install")

	s.env["HASP_DATABASE"], config.Database = target, target
	s.hasp("", 0, "check", "60 units")
	s.hasp("", 0, "company add Lakeside") // its id must follow the copied ones
	s.hasp("", 1, "copy --to "+target, "only an install on SQLite")
	moved, err := app.Open(ctx, config)
	s.must(err)
	defer moved.Close()
	_, err = moved.Accounts.Session(ctx, session)
	s.must(err)
	s.must(moved.DB.Write(ctx, askForSweep))
	s.must(moved.Start(ctx))
	s.must(jobstest.Idle(ctx, moved.DB))
	if diff := cmp.Diff([]string{"pms_read bulk completed"}, s.query(target, `SELECT kind, queue, state::text FROM river_job WHERE kind = 'pms_read'`)); diff != "" {
		t.Error(diff)
	}
}

func TestACopyThatFailsLeavesNothing(t *testing.T) {
	s, target := onSQLite(t)
	s.hasp("", 1, "copy --to "+target, "there is no database")
	s.hasp("", 0, "company add Harbor")
	s.hasp("", 1, "copy --to elsewhere.db", "postgres://")

	server, err := app.Open(t.Context(), app.Config{DataDir: s.env["HASP_DATA"]})
	s.must(err)
	s.must(server.Start(t.Context()))
	s.hasp("", 1, "copy --to "+target, "server is using", "stop it first")
	s.must(server.Close())

	s.query(s.file(), `INSERT INTO closed_days (company_id, day, denials) VALUES (99, '2026-06-01', 1)`)
	s.hasp("", 1, "copy --to "+target, "nothing was copied", "closed_days")
	s.query(s.file(), `DELETE FROM closed_days`)
	s.hasp("", 0, "copy --to "+target, "0 units")
}
