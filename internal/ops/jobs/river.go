package jobs

import (
	"context"
	"database/sql"
	"fmt"
	"log/slog"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	"github.com/riverqueue/river/rivermigrate"

	"hasp/internal/store"
)

// Driver returns River's driver for a database.
func Driver(db *store.DB) riverdriver.Driver[*sql.Tx] {
	if db.Shared() {
		return riverdatabasesql.New(db.Writer())
	}
	return riversqlite.New(db.Writer())
}

// listeningDriver is the driver of a server that works jobs. On PostgreSQL it hears of other servers' jobs at once.
func listeningDriver(ctx context.Context, db *store.DB) (_ riverdriver.Driver[*sql.Tx], done func(), err error) {
	if !db.Shared() {
		return Driver(db), func() {}, nil
	}
	listener, err := db.Listener(ctx)
	if err != nil {
		return nil, nil, err
	}
	return riverdatabasesql.NewWithPgxListener(db.Writer(), listener), listener.Close, nil
}

func enqueuerOf(db *store.DB) (store.Enqueuer, error) {
	// River wakes workers at most once in each cooldown.
	client, err := river.NewClient(Driver(db), &river.Config{FetchCooldown: time.Millisecond})
	return func(ctx context.Context, tx *sql.Tx, job store.Job) error {
		_, err := client.InsertTx(ctx, tx, job, nil)
		return err
	}, err
}

// Complete ends the job in hand with a transaction, so that a unique one can be added again at once.
func Complete[T river.JobArgs](ctx context.Context, tx *store.Tx, job *river.Job[T]) error {
	_, err := river.JobCompleteTx[riverdriver.Driver[*sql.Tx]](context.WithoutCancel(ctx), tx.SQL(), job)
	return err
}

func migratorOf(db *store.DB) (*rivermigrate.Migrator[*sql.Tx], error) {
	return rivermigrate.New(Driver(db), &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
}

// Behind reports whether the queue's tables, which have versions of their own, need migrating.
func Behind(ctx context.Context, db *store.DB) (bool, error) {
	migrator, err := migratorOf(db)
	if err != nil {
		return false, err
	}
	applied, err := migrator.ExistingVersions(ctx)
	return len(applied) < len(migrator.AllVersions()), err
}

// Migrate brings Hasp's tables up to date, and then the queue's.
func Migrate(ctx context.Context, db *store.DB) error {
	migrator, err := migratorOf(db)
	if err == nil {
		err = db.Migrate(ctx)
	}
	if err != nil {
		return err
	}
	migrate := func() error {
		if _, err := migrator.Migrate(ctx, rivermigrate.DirectionUp, nil); err != nil {
			return fmt.Errorf("migrate the job queue: %w", err)
		}
		return nil
	}
	if !db.Shared() { // River needs the only connection, so no transaction can be open
		return migrate()
	}
	return db.Write(ctx, func(tx *store.Tx) error {
		if err := tx.AdvisoryLock("job migrations"); err != nil {
			return err
		}
		return migrate()
	})
}
