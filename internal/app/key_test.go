package app_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"hasp/internal/app"
	"hasp/internal/app/apptest"
	"hasp/internal/store"
	"hasp/internal/store/storetest"
)

func TestADatabaseOpensOnlyWithItsOwnKey(t *testing.T) {
	install := apptest.Open(t)
	path := filepath.Join(install.Config.DataDir, app.KeyFileName)
	digits, err := os.ReadFile(path)
	install.Must(err)
	if file, _ := os.Stat(path); runtime.GOOS != "windows" && file.Mode().Perm() != 0o600 {
		t.Errorf("the key file's mode is %v", file.Mode())
	}
	install.Must(os.Remove(path))

	for key, want := range map[string]string{
		"":                       "secret key is missing",
		"beef":                   "HASP_SECRET_KEY: a secret key is 64 hex digits",
		strings.Repeat("ab", 32): "is not the one that this database was made with",
	} {
		config := install.Config
		config.SecretKey = key
		if _, err := app.Open(t.Context(), config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("with the key %q: %v", key, err)
		}
	}
	install.Config.SecretKey = string(digits)
	install.Reopen()
	if _, err := os.Stat(path); err == nil {
		t.Error("a key file was made for a database that already has a key")
	}
}

func TestOpeningDoesNotWaitForAWrite(t *testing.T) {
	install := apptest.Open(t)
	install.Must(install.DB.Write(t.Context(), func(*store.Tx) error {
		command, err := app.Open(t.Context(), install.Config)
		if err != nil {
			return err
		}
		return command.Close()
	}))
}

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
