package demo_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"hasp/internal/app"
	"hasp/internal/deliver/notice"
	"hasp/internal/demo"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/identity/account"
	"hasp/internal/identity/permission"
	"hasp/internal/ops/integrity"
	"hasp/internal/ops/jobs/jobstest"
	"hasp/internal/store"
	"hasp/internal/store/storetest"
)

func TestEveryOutcomeOccursAtEveryLocation(t *testing.T) {
	clock := &demo.Clock{Real: storetest.NewClock().Now}
	a, err := app.Open(t.Context(), app.Config{DataDir: t.TempDir(), Clock: clock.Now, PasswordCost: account.Cost{MemoryKiB: 8, Passes: 1}})
	if err != nil {
		t.Fatal(err)
	}
	defer a.Close()
	if err := demo.Seed(t.Context(), a, clock, demo.Size{Locations: 4, Units: 20}, "a demo password"); err != nil {
		t.Fatal(err)
	}

	report, err := integrity.Check(t.Context(), a.DB)
	if err != nil || report.Locations != 4 || report.Units != 80 || len(report.Problems) > 0 {
		t.Errorf("the check found %+v, %v", report, err)
	}
	expectOutbox(t, a)
	err = a.DB.Read(t.Context(), func(tx *store.Tx) error {
		for _, key := range []string{"lock.open_successful", "entry_point.open_blocked"} {
			if logs, err := tx.AccessLogs(domain.Everything, store.AccessLogFilter{Keys: []string{key}}, domain.Page{}); len(logs) == 0 {
				t.Errorf("no app reported %s: %v", key, err)
			}
		}
		changes, _, err := tx.ChangesSince(domain.Everything, time.Time{}.AddDate(2000, 0, 0), domain.Page{Number: 1, Size: 10_000})
		changes = slices.DeleteFunc(changes, func(c domain.RecentChange) bool {
			return c.After.Outcome != access.Delinquent || c.Author.Via != domain.ViaClock && c.Author.Via != domain.ViaRent
		})
		if len(changes) == 0 {
			t.Errorf("nobody fell behind: %v", err)
		}
		for _, c := range changes {
			if at := c.At.In(c.Place.Zone); at.Format(time.TimeOnly) != "00:00:00" {
				t.Errorf("%s was locked out at %s", c.After.Name, at)
			}
		}
		counts, err := tx.CountUnits(domain.Everything, domain.UnitFilter{})
		for outcome, n := range counts {
			if n < 4 {
				t.Errorf("%s occurs %d times", access.Outcome(outcome), n)
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestAFolderWithRealDataIsRefused(t *testing.T) {
	dir := t.TempDir()
	if seeded, err := demo.Inspect(dir); seeded || err != nil {
		t.Errorf("an empty folder gave %v, %v", seeded, err)
	}
	if err := os.WriteFile(filepath.Join(dir, store.FileName), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := demo.Inspect(dir); err == nil {
		t.Error("a folder with a database was accepted")
	}
	if err := demo.Mark(dir); err != nil {
		t.Fatal(err)
	}
	if seeded, err := demo.Inspect(dir); !seeded || err != nil {
		t.Errorf("the demo's own folder gave %v, %v", seeded, err)
	}
}

func expectOutbox(t *testing.T, a *app.App) {
	t.Helper()
	err := a.Start(t.Context())
	for due := 1; due > 0 && err == nil; {
		if err = jobstest.Idle(t.Context(), a.DB); err == nil {
			due, err = a.Dispatch(t.Context())
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	staff := permission.Actor{Role: permission.Staff, Scope: domain.Everything}
	box, err := a.Notices.Outbox(t.Context(), staff, domain.Location{}, notice.ToSend, domain.Page{})
	if err != nil || !slices.ContainsFunc(box.Items, func(item notice.Item) bool { return item.Words != "" }) {
		t.Errorf("the Outbox has nothing to send among %d notices: %v", len(box.Items), err)
	}
}
