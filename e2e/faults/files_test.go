//go:build unix

package faults_test

import (
	"context"
	"database/sql"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"hasp/e2e/binary"
	"hasp/internal/app"
	"hasp/internal/store"
)

func (s *site) walSize() int64 {
	info, err := os.Stat(s.address + "-wal")
	s.must(err)
	return info.Size()
}

func (s *site) tamper(statement string) {
	db, err := sql.Open("sqlite", s.address)
	s.must(err)
	defer db.Close()
	_, err = db.Exec(statement)
	s.must(err)
}

func TestTheLogStaysBoundedUnderConstantReading(t *testing.T) {
	s := newSQLiteSite(t)
	s.server = s.Serve()

	// Each read ends only once the next has begun, so SQLite alone could never reuse the log.
	db, err := sql.Open("sqlite", s.address)
	s.must(err)
	defer db.Close()
	ctx, stop := context.WithCancel(t.Context())
	var reading sync.WaitGroup
	defer reading.Wait()
	defer stop()
	reading.Go(func() {
		endLast := func() error { return nil }
		for ; ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
			tx, err := db.BeginTx(ctx, nil)
			if err == nil {
				err = tx.QueryRow(`SELECT COUNT(*) FROM locations`).Scan(new(int))
				_, endLast = endLast(), tx.Rollback
			}
			if err != nil && ctx.Err() == nil && !strings.Contains(err.Error(), "SQLITE_BUSY") {
				t.Error(err)
			}
		}
	})

	for batch, largest := 1, int64(0); largest <= store.WALLimit || s.walSize() >= largest; batch++ {
		if largest = max(largest, s.walSize()); largest > 6*store.WALLimit || batch > 2000 {
			t.Fatalf("after %d batches the log has reached %d MB, and has not been emptied", batch, largest>>20)
		}
		s.must(s.push(t.Context(), batch))
	}
}

func TestTheWrongFilesAreRefusedWithTheReason(t *testing.T) {
	s := newSQLiteSite(t)
	serve := []string{"serve", "--listen", "127.0.0.1:0"}

	s.tamper(`UPDATE units SET access_state = 'vacant', access_reason = NULL WHERE name = 'A7'`)
	s.Refuses("unit A7: stored as unmatched, but is active", "check")

	key := filepath.Join(s.Dir, app.KeyFileName)
	s.must(os.Remove(key))
	s.Refuses("secret key is missing", serve...)
	s.must(os.WriteFile(key, []byte(strings.Repeat("5a", 32)), 0o600))
	s.Refuses("not the one that this database was made with", serve...)

	s.tamper(`INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, TRUE)`)
	s.Refuses("made by a newer Hasp", serve...)
}

func TestABackupTakenUnderLoadRestores(t *testing.T) {
	s := newSQLiteSite(t)
	s.server = s.Serve()
	file := filepath.Join(t.TempDir(), "hasp.bak")
	pushes := &writer{write: s.push}
	ctx, stop := context.WithCancel(t.Context())
	var pushing sync.WaitGroup
	pushing.Go(func() {
		if err := pushes.run(ctx); ctx.Err() == nil {
			t.Error(err)
		}
	})
	binary.Eventually(t, "a push is stored", func() bool { return t.Failed() || pushes.last() > 0 })
	before := pushes.last()
	s.Run("backup", file)
	stop()
	pushing.Wait()
	after := pushes.last() + 1
	s.must(s.push(t.Context(), after+1))

	s.Refuses("another server is using", "serve", "--listen", "127.0.0.1:0")
	s.Refuses("a server or another command is using", "restore", file, "--replace")
	s.server.Kill() // which leaves the last writes in the log
	s.Refuses("--replace", "restore", file)
	s.Run("restore", file, "--replace")
	s.wantBatch(s.pushed, before, after)
	s.Run("check")

	aside, err := filepath.Glob(filepath.Join(s.Dir, "replaced-*", store.FileName))
	if err != nil || len(aside) != 1 {
		t.Fatalf("kept aside: %v, %v", aside, err)
	}
	s.Run("restore", aside[0], "--replace")
	s.wantBatch(s.pushed, after+1, after+1)
}

func TestMetricsHaveAListenerOfTheirOwn(t *testing.T) {
	s := newSite(t)
	s.server = s.Serve("--metrics-listen", "127.0.0.1:0")
	s.must(s.overlock(t.Context(), 1))
	s.server.Await(regexp.MustCompile(`msg=request .*route=/hooks`))
	scrape := s.scrape()
	for _, line := range []string{
		`hasp_request_duration_seconds_count{method="POST",route="/hooks/pms/{connection}",status="2xx"} 1`,
		`hasp_job_failures_total{kind="pms_read"} 0`, "hasp_syncs_connected 2",
	} {
		if !strings.Contains(scrape, line+"\n") {
			t.Errorf("the metrics lack %s:\n%s", line, scrape)
		}
	}
	if public, _ := send(http.NewRequest(http.MethodGet, s.server.URL+"/metrics", nil)); strings.Contains(public, "hasp_syncs") {
		t.Error("the public listener serves the metrics")
	}
	s.server.Stop()
	for _, secret := range []string{s.hooked.WebhookSecret, s.token} {
		if strings.Contains(s.server.Output()+scrape, secret) {
			t.Error("a secret is in the log or the metrics")
		}
	}
}
