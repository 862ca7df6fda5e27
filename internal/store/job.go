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
func (tx *Tx) Enqueue(job Job) error { return tx.db.Enqueuer(tx.uncancelled, tx.SQL(), job) }

// SQL returns a write's transaction itself, for the job queue's library.
func (tx *Tx) SQL() *sql.Tx { return tx.sql.(*sql.Tx) }

// Writer returns the pool of write connections, for the job queue's library.
func (db *DB) Writer() *sql.DB { return db.writer }

// Shared reports whether other servers may be using the database, as they may PostgreSQL.
func (db *DB) Shared() bool { return db.path == "" }

// Listener returns the PostgreSQL connection on which the job queue hears of new jobs.
func (db *DB) Listener(ctx context.Context) (*pgxpool.Pool, error) {
	config, err := pgxpool.ParseConfig(db.engine.(postgresEngine).url)
	if err != nil {
		return nil, err
	}
	config.MaxConns = 1
	configurePostgres(config.ConnConfig)
	return pgxpool.NewWithConfig(ctx, config)
}

const jobsServer = `attempted_by[cardinality(attempted_by)]`

// AbsentServers returns those on PostgreSQL that have a job running, and are not present.
func (tx *Tx) AbsentServers() ([]string, error) {
	return list(tx, single[string], `SELECT DISTINCT `+jobsServer+` FROM river_job WHERE state = 'running'
		AND NOT EXISTS (SELECT 1 FROM pg_stat_activity WHERE application_name = `+jobsServer+`)`)
}

// ReclaimJobs frees the jobs of servers that died. A file has one server, so there it frees them all: call it only
// before starting. A job that has used up its attempts may be what killed them, and is left to the queue.
func (tx *Tx) ReclaimJobs(dead []string) (int64, error) {
	c := new(conditions).add("state = 'running' AND attempt <= max_attempts")
	if tx.db.Shared() {
		oneOf(c, jobsServer, dead)
	}
	return tx.execCount(`UPDATE river_job SET state = 'available'`+c.where(), c.args...)
}
