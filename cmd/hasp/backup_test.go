package main

import (
	"database/sql"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"hasp/internal/app"
	"hasp/internal/store"
)

// backedUp returns an install with a company, and its backup.
func backedUp(t *testing.T) (s terminal, file string) {
	s, file = newTerminal(t), filepath.Join(t.TempDir(), "hasp.bak")
	if s.env["HASP_DATABASE"] != "" {
		t.Skip("this is about SQLite's files")
	}
	s.hasp("", 0, "company add Harbor")
	s.hasp("", 0, "backup "+file, "secret key is not in it")
	return s, file
}

func TestABackupRestoresOnAnotherMachineWithItsKey(t *testing.T) {
	t.Parallel()
	s, file := backedUp(t)
	s.hasp("", 1, "backup "+file, "already exists")
	info, err := os.Stat(file)
	s.must(err)
	if beside, _ := os.ReadDir(filepath.Dir(file)); len(beside) != 1 || info.Mode() != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("the backup has mode %v, in a folder of %v", info.Mode(), beside)
	}

	other := terminal{t, map[string]string{"HASP_DATA": filepath.Join(t.TempDir(), "new")}}
	other.hasp("", 1, "backup "+file+"2", "there is no database")
	other.hasp("", 1, "restore "+file, "secret key is missing", app.KeyFileName, "HASP_SECRET_KEY")
	other.env["HASP_SECRET_KEY"] = strings.Repeat("5a", 32)
	other.hasp("", 1, "restore "+file, "not the one")
	key, err := os.ReadFile(filepath.Join(s.env["HASP_DATA"], app.KeyFileName))
	s.must(err)
	other.env["HASP_SECRET_KEY"] = string(key)
	other.hasp("", 0, "restore "+file, "Verified")
	other.hasp("", 0, "location add Wharf --company Harbor")
}

func TestABadBackupChangesNothing(t *testing.T) {
	t.Parallel()
	s, file := backedUp(t)
	s.hasp("", 0, "company add Later")
	good, err := os.ReadFile(file)
	s.must(err)
	for _, bad := range []struct {
		content   []byte
		statement string
		reason    string
	}{
		{good[:len(good)/2], "", "is damaged"},
		{[]byte(strings.Repeat("Unit,Tenant\n", 500)), "", "is not a backup"},
		{nil, "", "is not a backup"},
		{good, `INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, TRUE)`, "newer Hasp"},
		{good, `CREATE TABLE orphans (company_id REFERENCES companies); INSERT INTO orphans VALUES (99)`, "refers to a missing row"},
	} {
		s.must(os.WriteFile(file, bad.content, 0o600))
		if bad.statement != "" {
			db, err := sql.Open("sqlite", file)
			s.must(err)
			_, err = db.Exec(bad.statement)
			s.must(err)
			s.must(db.Close())
		}
		s.hasp("", 1, "restore --replace "+file, "nothing was restored", bad.reason)
	}
	s.hasp("", 0, "location add Wharf --company Later")
	if left, _ := filepath.Glob(filepath.Join(s.env["HASP_DATA"], store.FileName+".*")); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestBackupSettingsThatCannotWorkAreRefused(t *testing.T) {
	s := terminal{t, map[string]string{"HASP_DATA": t.TempDir()}}
	s.hasp("", 1, "serve --backup-every 5s", "at least 1m")
	s.hasp("", 1, "serve --backup-keep 0", "at least 1")
	s.env["HASP_DATABASE"] = "postgres://" // refused before any connection is made
	for _, line := range []string{"backup hasp.bak", "restore hasp.bak", "serve --backup-every 1h"} {
		s.hasp("", 1, line, "backups are PostgreSQL's own")
	}
}
