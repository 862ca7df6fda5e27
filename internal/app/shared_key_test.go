package app_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"hasp/internal/app"
	"hasp/internal/store/storetest"
)

func TestServersStartTogetherOnANewDatabaseOnlyWithASharedKey(t *testing.T) {
	database := storetest.BarePostgres(t)
	open := func(dir, key string) error {
		a, err := app.Open(t.Context(), app.Config{DataDir: dir, Database: database, SecretKey: key})
		if err != nil {
			return err
		}
		return a.Close()
	}
	dir := t.TempDir()
	if err := open(dir, ""); err == nil || !strings.Contains(err.Error(), "HASP_SECRET_KEY") {
		t.Errorf("with no key: %v", err)
	}
	if _, err := os.Stat(filepath.Join(dir, app.KeyFileName)); err == nil {
		t.Error("a key was made that only one server has")
	}

	var servers errgroup.Group
	for range 4 {
		servers.Go(func() error { return open(t.TempDir(), storetest.SecretKey) })
	}
	if err := servers.Wait(); err != nil {
		t.Fatal(err)
	}
	if err := open(dir, strings.Repeat("ab", 32)); err == nil || !strings.Contains(err.Error(), "is not the one") {
		t.Errorf("with another key: %v", err)
	}
}
