// Package backup copies a SQLite database while it is in use, and puts such a copy back.
package backup

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"hasp/internal/store"
)

const partialSuffix = ".partial"

// Write copies a database to a new file that only its owner can read. The file gets its name once it is whole.
func Write(ctx context.Context, database, file string) error {
	if err := requireFree(file); err != nil {
		return err
	}
	partial, err := stage(ctx, database, file)
	if err != nil {
		return fmt.Errorf("no backup was written to %s: %w", file, err)
	}
	defer os.Remove(partial)
	return publish(partial, file)
}

func requireFree(file string) error {
	_, err := os.Lstat(file)
	switch {
	case err == nil:
		return fmt.Errorf("%s already exists: remove it, or choose another name", file)
	case errors.Is(err, fs.ErrNotExist):
		return nil
	}
	return err
}

// stage copies a database to a temporary file beside its destination.
func stage(ctx context.Context, database, destination string) (partial string, err error) {
	file, err := os.CreateTemp(filepath.Dir(destination), filepath.Base(destination)+".*"+partialSuffix)
	if err != nil {
		return "", err
	}
	// SQLite does not flush such a copy.
	if err := errors.Join(store.CopySQLite(ctx, database, file.Name()), file.Sync(), file.Close()); err != nil {
		discard(file.Name())
		return "", err
	}
	return file.Name(), nil
}

// publish gives a finished file its name, unless that has been taken. The caller removes the old name.
func publish(partial, file string) error {
	// A link never replaces a file as a rename does, but not every file system has links.
	if os.Link(partial, file) != nil {
		if err := requireFree(file); err != nil {
			return err
		}
		if err := os.Rename(partial, file); err != nil {
			return err
		}
	}
	if dir, err := os.Open(filepath.Dir(file)); err == nil {
		_ = dir.Sync() // not every system can flush a folder
		dir.Close()
	}
	return nil
}

// filesOf returns a database's file, and those that SQLite may keep beside it.
func filesOf(database string) []string {
	return []string{database, database + "-wal", database + "-shm", database + "-journal"}
}

func discard(database string) {
	for _, file := range filesOf(database) {
		os.Remove(file)
	}
}
