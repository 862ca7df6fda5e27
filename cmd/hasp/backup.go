package main

import (
	"errors"
	"fmt"
	"time"

	"hasp/internal/app"
	"hasp/internal/ops/backup"
)

type backupCommand struct {
	File string `arg:"" help:"Where to write it. There must be no such file yet."`
}

func (c *backupCommand) Run(in *invocation) error {
	if err := in.requireDatabase(); err != nil {
		return err
	}
	if err := app.Backup(in.ctx, in.config(), c.File); err != nil {
		return err
	}
	return in.println("Backed up to " + c.File + ". The secret key is not in it, and is needed to restore it: keep a copy of that elsewhere.")
}

type restoreCommand struct {
	File    string `arg:"" help:"A backup."`
	Replace bool   `help:"Put it in the place of the folder's database, which is kept aside."`
}

func (c *restoreCommand) Run(in *invocation) error {
	aside, err := app.Restore(in.ctx, in.config(), c.File, c.Replace)
	var kept string
	if aside != "" {
		kept = "\nThe database that was there is now in " + aside + "."
	}
	if err != nil {
		return fmt.Errorf("nothing was restored: %w%s", err, kept)
	}
	return in.println("Verified " + c.File + " and restored it into " + in.dataDir() + "." + kept)
}

// backupFlags schedule a server's backups.
type backupFlags struct {
	BackupEvery *time.Duration `placeholder:"DURATION" help:"How often to back up, or 0 for never (default: 24h)."`
	BackupKeep  int            `default:"7" placeholder:"N" help:"How many scheduled backups to keep (default: ${default})."`
	BackupDir   string         `placeholder:"DIR" help:"Where to keep them (default: backups, in the data folder)."`
}

func (f *backupFlags) backups(postgres bool) (app.Backups, error) {
	b := app.Backups{Dir: f.BackupDir, Every: 24 * time.Hour, Keep: f.BackupKeep}
	if postgres {
		b.Every = 0
	}
	if f.BackupEvery != nil {
		b.Every = *f.BackupEvery
	}
	switch {
	case postgres && (b.Every != 0 || b.Dir != ""):
		return b, app.ErrPostgresBackups
	case b.Every != 0 && b.Every < backup.CheckEvery:
		return b, errors.New("--backup-every must be at least 1m, or 0 for never")
	case b.Keep < 1:
		return b, errors.New("--backup-keep must be at least 1")
	}
	return b, nil
}
