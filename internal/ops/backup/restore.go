package backup

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"hasp/internal/base/text"
	"hasp/internal/store"
)

// Restoration puts a backup in a database's place. Nothing else may have the database open.
type Restoration struct {
	File, Database string
	Replace        bool                  // a database that is already there
	Accept         func(*store.Tx) error // a last test of a backup that is sound
}

// Run verifies a copy of the backup and only then moves it in. It returns the folder
// in which it has kept the old database, if there was one.
func (r Restoration) Run(ctx context.Context, now time.Time) (aside string, err error) {
	if _, err := os.Stat(r.File); err != nil {
		return "", err
	}
	if requireFree(r.Database) != nil && !r.Replace {
		return "", fmt.Errorf("%s already exists: add --replace to put the backup in its place and keep it aside", r.Database)
	}
	partial, err := stage(ctx, r.File, r.Database)
	if err != nil {
		return "", fmt.Errorf("%s is damaged, is not a backup, or cannot be copied here: %w", r.File, err)
	}
	defer discard(partial)
	if err := r.verify(ctx, partial); err != nil {
		return "", err
	}
	if aside, err = setAside(r.Database, now); err != nil {
		return aside, err
	}
	return aside, publish(partial, r.Database)
}

func (r Restoration) verify(ctx context.Context, partial string) (err error) {
	db, err := store.Open(ctx, partial, time.Now)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	schema, err := db.Schema(ctx)
	if err != nil {
		return err
	}
	if schema.Stored == 0 {
		return fmt.Errorf("%s is not a backup of Hasp", r.File)
	}
	return db.Read(ctx, func(tx *store.Tx) error {
		problems, err := tx.IntegrityProblems()
		if err != nil {
			return fmt.Errorf("%s is damaged: %w", r.File, err)
		}
		if len(problems) > 0 {
			return fmt.Errorf("%s is damaged, with %s; the first is that %s", r.File, text.Count(len(problems), "problem"), problems[0])
		}
		return r.Accept(tx)
	})
}

// setAside moves the log too. It may hold the last writes, and would corrupt another database of that name.
func setAside(database string, now time.Time) (dir string, err error) {
	for _, file := range filesOf(database) {
		if _, err := os.Lstat(file); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if dir == "" {
			if dir, err = os.MkdirTemp(filepath.Dir(database), "replaced-"+stamp(now)+"-"); err != nil {
				return "", err
			}
		}
		if err := os.Rename(file, filepath.Join(dir, filepath.Base(file))); err != nil {
			return dir, err
		}
	}
	return dir, nil
}
