package demo

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"hasp/internal/store"
)

// markerFile is in every data folder that the demo has filled.
const markerFile = "DEMO"

// Inspect reports whether a data folder already holds the demo, and refuses one that holds anything else.
// It opens no database, since even that could migrate it.
func Inspect(dir string) (seeded bool, err error) {
	if _, err := os.Stat(filepath.Join(dir, store.FileName)); errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if _, err := os.Stat(filepath.Join(dir, markerFile)); err != nil {
		return false, fmt.Errorf("%s holds a database that is not a finished demo, so the demo will not touch it: name an empty folder, or leave out --data", dir)
	}
	return true, nil
}

// Mark records that a data folder holds the demo.
func Mark(dir string) error {
	return os.WriteFile(filepath.Join(dir, markerFile), []byte("This folder holds Hasp's invented demo data.\n"), 0o600)
}
