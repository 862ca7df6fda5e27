package app

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"hasp/internal/ops/backup"
	"hasp/internal/ops/jobs"
	"hasp/internal/store"
)

// Backups says when a server backs its SQLite database up.
type Backups struct {
	Dir   string        // by default, backups in the data folder
	Every time.Duration // zero for never
	Keep  int
}

// keepPerSchema stops a migration that fails at every start from filling the disk.
const keepPerSchema = 3

// ErrPostgresBackups is the refusal to back up or restore a PostgreSQL database.
var ErrPostgresBackups = errors.New("on PostgreSQL, backups are PostgreSQL's own: use pg_dump and pg_restore, or your provider's, and keep the secret key as well")

// migrate brings the tables up to date, after a backup if they hold data in an older form.
func (a *App) migrate(ctx context.Context) error {
	schema, err := a.DB.Schema(ctx)
	if err != nil {
		return err
	}
	queueBehind, err := jobs.Behind(ctx, a.DB)
	if err != nil {
		return err
	}
	if schema.Stored == 0 || !schema.Behind() && !queueBehind || a.Config.Database != "" {
		return jobs.Migrate(ctx, a.DB)
	}
	server, err := lockServer(a.Config.DataDir)
	if err != nil {
		return fmt.Errorf("the database must be upgraded first, but %w", err)
	}
	defer server.Close()
	series := backup.Series{Dir: a.Config.Backups.Dir, Name: fmt.Sprint("schema", schema.Stored), Keep: keepPerSchema}
	file, err := series.Add(ctx, a.Config.sqliteFile(), a.DB.Now())
	if err != nil {
		return fmt.Errorf("the database was not upgraded, because it could not be backed up first: %w", err)
	}
	a.Log.Info("upgrading the database", "from", schema.Stored, "to", schema.Latest, "backup", file)
	return jobs.Migrate(ctx, a.DB)
}

// startFileUpkeep starts the work that a SQLite file needs, and that PostgreSQL does for itself.
func (a *App) startFileUpkeep() {
	wal := a.DB.WAL()
	if wal == nil {
		return
	}
	a.workers.every(store.TrimEvery, "trim the write-ahead log", wal.Trim)
	if a.Config.Backups.Every == 0 {
		return
	}
	schedule := backup.Schedule{Series: a.Config.scheduledBackups(), Database: a.Config.sqliteFile(), Every: a.Config.Backups.Every}
	a.workers.every(backup.CheckEvery, "back up", func(ctx context.Context) error {
		file, err := schedule.Run(ctx, a.DB.Now())
		if file != "" {
			a.Log.Info("backed up", "file", file)
		}
		return err
	})
}

func (c *Config) scheduledBackups() backup.Series {
	return backup.Series{Dir: c.Backups.Dir, Name: "scheduled", Keep: c.Backups.Keep}
}

// Backup copies an install's database as it is. It needs no key, and migrates nothing.
func Backup(ctx context.Context, config Config, file string) error {
	if config.Database != "" {
		return ErrPostgresBackups
	}
	return backup.Write(ctx, config.sqliteFile(), file)
}

// Restore puts a backup in the data folder, provided that it is sound, that the secret key at hand
// fits it, and that nothing is using the folder. It returns where it has kept the old database, if any.
func Restore(ctx context.Context, config Config, file string, replace bool) (aside string, err error) {
	if config.Database != "" {
		return "", ErrPostgresBackups
	}
	if err := os.MkdirAll(config.DataDir, 0o700); err != nil {
		return "", err
	}
	folder, err := lockFolder(config.DataDir)
	if err != nil {
		return "", err
	}
	defer folder.Close()
	keyFits := func(tx *store.Tx) error {
		_, _, err := fittingKey(tx, config)
		return err
	}
	return backup.Restoration{File: file, Database: config.sqliteFile(), Replace: replace, Accept: keyFits}.Run(ctx, time.Now())
}
