package store

import (
	"context"
	"database/sql"
	"fmt"
	"log/slog"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	"github.com/riverqueue/river/rivermigrate"
)

// JobDriver is River's way into either engine.
type JobDriver = riverdriver.Driver[*sql.Tx]

// jobEngine is what differs between engines for River.
type jobEngine interface {
	jobDriver(writer *sql.DB) JobDriver
	jobQueue(ctx context.Context, db *DB, server string) (*JobQueue, error)
}

// JobQueue is one server's use of River's tables.
type JobQueue struct {
	Driver JobDriver
	Shared bool // other servers work here too, and one may die at any time
	Close  func()

	db        *DB
	abandoned string // SQL that is true of a running job whose server has gone
}

// OpenJobQueue returns the queue for the server whose River client has that id.
func (db *DB) OpenJobQueue(ctx context.Context, server string) (*JobQueue, error) {
	return db.engine.jobQueue(ctx, db, server)
}

// Reclaim frees the jobs of servers that died. Unless the queue is Shared, call it only before
// starting. A job that has used up its attempts may be what killed them, and is left to River.
func (q *JobQueue) Reclaim(ctx context.Context) (int64, error) {
	return Writing(ctx, q.db, func(tx *Tx) (int64, error) {
		return tx.affect(`UPDATE river_job SET state = 'available' WHERE state = 'running' AND attempt <= max_attempts AND ` + q.abandoned)
	})
}

// Enqueue adds a job that runs only if this transaction commits.
func (tx *Tx) Enqueue(args river.JobArgs) error {
	_, err := tx.db.enqueuer.InsertTx(tx.steady, tx.sql, args, nil)
	return err
}

// CompleteJob ends the job in hand with this transaction, so that a unique one can be added again at once.
func CompleteJob[T river.JobArgs](tx *Tx, job *river.Job[T]) error {
	_, err := river.JobCompleteTx[JobDriver](tx.steady, tx.sql, job)
	return err
}

func (db *DB) jobMigrator() (*rivermigrate.Migrator[*sql.Tx], error) {
	return rivermigrate.New(db.engine.jobDriver(db.writer), &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
}

func (db *DB) jobsBehind(ctx context.Context) (bool, error) {
	migrator, err := db.jobMigrator()
	if err != nil {
		return false, err
	}
	applied, err := migrator.ExistingVersions(ctx)
	return len(applied) < len(migrator.AllVersions()), err
}

func (db *DB) migrateJobs(ctx context.Context) error {
	migrator, err := db.jobMigrator()
	if err != nil {
		return err
	}
	migrate := func() error {
		if _, err := migrator.Migrate(ctx, rivermigrate.DirectionUp, nil); err != nil {
			return fmt.Errorf("migrate the job queue: %w", db.engine.explain(err))
		}
		return nil
	}
	if db.writeTurn != nil { // River needs the only connection, so no transaction can be open
		return migrate()
	}
	return db.Write(ctx, func(tx *Tx) error {
		if err := tx.Exclude("job migrations"); err != nil {
			return err
		}
		return migrate()
	})
}

func (sqliteEngine) jobDriver(writer *sql.DB) JobDriver { return riversqlite.New(writer) }

// A file has one server, so whatever is running when it starts was abandoned.
func (e sqliteEngine) jobQueue(_ context.Context, db *DB, _ string) (*JobQueue, error) {
	return &JobQueue{Driver: e.jobDriver(db.writer), Close: func() {}, db: db, abandoned: "TRUE"}, nil
}

func (postgresEngine) jobDriver(writer *sql.DB) JobDriver { return riverdatabasesql.New(writer) }

// A server is alive while PostgreSQL has its listening connection, which bears its id.
func (e postgresEngine) jobQueue(ctx context.Context, db *DB, server string) (*JobQueue, error) {
	config, err := pgxpool.ParseConfig(e.url)
	if err != nil {
		return nil, err
	}
	config.MaxConns = 1
	configurePostgres(config.ConnConfig)
	config.ConnConfig.RuntimeParams["application_name"] = server
	listener, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	return &JobQueue{
		Driver: riverdatabasesql.NewWithPgxListener(db.writer, listener), Shared: true, Close: listener.Close, db: db,
		abandoned: `NOT EXISTS (SELECT 1 FROM pg_stat_activity WHERE application_name = attempted_by[cardinality(attempted_by)])`,
	}, nil
}
