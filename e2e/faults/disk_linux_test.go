package faults_test

import (
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

// limitFiles makes the server's writes fail beyond that offset in any file, as they do on a full disk. It needs no privilege.
func (s *site) limitFiles(size uint64) {
	var limit unix.Rlimit
	s.must(unix.Getrlimit(unix.RLIMIT_FSIZE, &limit))
	limit.Cur = min(size, limit.Max)
	s.must(unix.Prlimit(s.server.Process.Pid, unix.RLIMIT_FSIZE, &limit, nil))
}

func (s *site) wantDiskFull(err error) {
	s.T.Helper()
	if r, ok := errors.AsType[*refusal](err); !ok || r.status != http.StatusServiceUnavailable || !strings.Contains(r.body, "disk is full") {
		s.T.Fatalf("got %v, want a 503 that blames the disk", err)
	}
}

func TestAFullDiskLosesNothingAndRecovers(t *testing.T) {
	s := newSQLiteSite(t)
	s.server = s.Serve("--metrics-listen", "127.0.0.1:0")
	s.must(s.push(t.Context(), 1))
	release := s.stallSweep(1)

	s.limitFiles(uint64(s.walSize()) + 20_000) // room for the start of a batch
	s.wantDiskFull(s.push(t.Context(), 2))
	s.limitFiles(0)
	s.wantDiskFull(s.overlock(t.Context(), 1))
	release()
	s.server.Await(regexp.MustCompile(`(?s)(a job failed.*disk is full.*){2}`))
	if !regexp.MustCompile(`hasp_job_failures_total{kind="pms_read"} [1-9]`).MatchString(s.scrape()) {
		t.Error("the sweep's failures were not counted")
	}
	_, err := send(s.apiRequest(t.Context(), http.MethodGet, "/units", nil))
	s.must(err)
	s.wantBatch(s.pushed, 1, 1)

	s.limitFiles(unix.RLIM_INFINITY)
	s.must(s.push(t.Context(), 2))
	s.awaitSweep(1)
	s.server.Kill()
	s.wantBatch(s.pushed, 2, 2)
	s.Run("check")
}

func TestABackupOntoAFullDiskLeavesNoFile(t *testing.T) {
	s := newSQLiteSite(t)
	dir := t.TempDir()
	command := s.Command("backup", filepath.Join(dir, "hasp.bak"))
	command.Path, command.Args = "/bin/sh", append([]string{"sh", "-c", `ulimit -f 128 && exec "$@"`, "sh"}, command.Args...)
	said, err := command.CombinedOutput()
	left, _ := os.ReadDir(dir)
	if err == nil || !strings.Contains(string(said), "no backup was written") || !strings.Contains(string(said), "disk is full") || len(left) > 0 {
		t.Fatalf("the backup gave %v, said %q and left %v", err, said, left)
	}
}
