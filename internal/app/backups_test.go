package app_test

import (
	"os"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"hasp/internal/app"
	"hasp/internal/app/apptest"
	"hasp/internal/ops/backup"
	"hasp/internal/store/storetest"
)

// The server's timers run on synctest's time, so no real minute passes.
func TestARunningServerBacksUpOnSchedule(t *testing.T) {
	if storetest.OnPostgres() {
		t.Skip("this is about SQLite's files")
	}
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		install := apptest.Open(t, func(c *app.Config) { c.Backups = app.Backups{Dir: dir, Every: 24 * time.Hour, Keep: 2} })
		install.Must(install.Start(t.Context()))
		const first, second, third = "scheduled-20260615T180000Z.db", "scheduled-20260616T180000Z.db", "scheduled-20260617T180000Z.db"
		for _, step := range []struct {
			later time.Duration
			want  []string
		}{
			{0, []string{first}},
			{23 * time.Hour, []string{first}},
			{time.Hour, []string{first, second}},
			{24 * time.Hour, []string{second, third}},
		} {
			install.Clock.Advance(step.later)
			time.Sleep(backup.CheckEvery)
			synctest.Wait()
			entries, err := os.ReadDir(dir)
			install.Must(err)
			var names []string
			for _, entry := range entries {
				names = append(names, entry.Name())
			}
			if diff := cmp.Diff(step.want, names); diff != "" {
				t.Errorf("at %s:\n%s", install.Clock.Now(), diff)
			}
		}
	})
}
