package backup_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"hasp/internal/ops/backup"
	"hasp/internal/store"
)

var midnight = time.Date(2026, 6, 15, 0, 0, 0, 0, time.UTC)

func newSchedule(t *testing.T) backup.Schedule {
	file := filepath.Join(t.TempDir(), store.FileName)
	db, err := store.Open(t.Context(), file, time.Now)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	return backup.Schedule{Series: backup.Series{Dir: t.TempDir(), Name: "scheduled", Keep: 2}, Database: file, Every: 24 * time.Hour}
}

func TestAScheduleKeepsItsNewestAndTouchesNothingElse(t *testing.T) {
	s := newSchedule(t)
	for _, name := range []string{"mine.db", "scheduled-by-hand.db", "schema1-20200101T000000Z.db", "scheduled-20260601T000000Z.db.42.partial"} {
		if err := os.WriteFile(filepath.Join(s.Dir, name), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for hour := 0; hour < 80; hour += 6 {
		restarted := s
		if _, err := restarted.Run(t.Context(), midnight.Add(time.Duration(hour)*time.Hour)); err != nil {
			t.Fatal(err)
		}
	}
	entries, _ := os.ReadDir(s.Dir)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	want := []string{"mine.db", "scheduled-20260617T000000Z.db", "scheduled-20260618T000000Z.db", "scheduled-by-hand.db", "schema1-20200101T000000Z.db"}
	if diff := cmp.Diff(want, names); diff != "" {
		t.Error(diff)
	}
}

func TestAFailedBackupRemovesNoneAndIsTriedAgainLater(t *testing.T) {
	s := newSchedule(t)
	s.Keep = 1
	first, err := s.Run(t.Context(), midnight)
	if err != nil {
		t.Fatal(err)
	}
	database, due := s.Database, midnight.Add(s.Every)
	s.Database += ".gone"
	if _, err := s.Run(t.Context(), due); err == nil {
		t.Fatal("a missing database was backed up")
	}
	if _, err := os.Stat(first); err != nil {
		t.Error(err)
	}
	s.Database = database
	for _, after := range []time.Duration{time.Minute, time.Hour} {
		if file, err := s.Run(t.Context(), due.Add(after)); err != nil || (file != "") != (after == time.Hour) {
			t.Errorf("%s after the failure: %q, %v", after, file, err)
		}
	}
}
