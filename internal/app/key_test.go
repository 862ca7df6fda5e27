package app_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"hasp/internal/app"
	"hasp/internal/app/apptest"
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
