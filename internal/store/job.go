package store

import (
	"context"
	"database/sql"

	"github.com/jackc/pgx/v5/pgxpool"
)

// Job is work to be done in the background.
type Job interface{ Kind() string }

// Enqueuer adds a job inside a transaction.
type Enqueuer func(context.Context, *sql.Tx, Job) error

// Enqueue adds a job that runs only if this transaction commits.
func (tx *Tx) Enqueue(job Job) error { return tx.db.Enqueuer(tx.uncancelled, tx.sql, job) }

// SQL returns the transaction itself, for the job queue's library.
func (tx *Tx) SQL() *sql.Tx { return tx.sql }

// Writer returns the pool of write connections, for the job queue's library.
func (db *DB) Writer() *sql.DB { return db.writer }

// Shared reports whether other servers may be using the database, as they may PostgreSQL.
func (db *DB) Shared() bool { return db.path == "" }

// Listener returns a PostgreSQL connection that bears a server's id. The server counts as alive while it is open.
func (db *DB) Listener(ctx context.Context, server string) (*pgxpool.Pool, error) {
	config, err := pgxpool.ParseConfig(db.engine.(postgresEngine).url)
	if err != nil {
		return nil, err
	}
	config.MaxConns = 1
	configurePostgres(config.ConnConfig)
	config.ConnConfig.RuntimeParams["application_name"] = server
	return pgxpool.NewWithConfig(ctx, config)
}

// ReclaimJobs frees the jobs of servers that died. A file has one server, so call it there only before
// starting. A job that has used up its attempts may be what killed them, and is left to the queue.
func (tx *Tx) ReclaimJobs() (int64, error) {
	query := `UPDATE river_job SET state = 'available' WHERE state = 'running' AND attempt <= max_attempts`
	if tx.db.Shared() {
		query += ` AND NOT EXISTS (SELECT 1 FROM pg_stat_activity WHERE application_name = attempted_by[cardinality(attempted_by)])`
	}
	return tx.execCount(query)
}
