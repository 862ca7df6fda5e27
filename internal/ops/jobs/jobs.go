// Package jobs runs background work on River, in the server's own process and database.
// A job is added with store.Tx.Enqueue, and may run more than once.
package jobs

import (
	"context"
	"crypto/rand"
	"database/sql"
	"log/slog"
	"time"

	"github.com/riverqueue/river"

	"hasp/internal/ops/jobs/jobargs"
	"hasp/internal/store"
)

const (
	// Workers bound their own use of memory and of other people's servers. Were the
	// queue to do it, jobs that wait on one slow server would keep all others out.
	maxWorkers = 5000
	drainTime  = 20 * time.Second
)

// Runner works the jobs that have handlers.
type Runner struct {
	db      *store.DB
	log     *slog.Logger
	workers *river.Workers
	counter FailureCounter

	client   *river.Client[*sql.Tx]
	stopping context.Context
	stopped  chan struct{}
}

// FailureCounter returns the function to call at each failure of one kind of job.
type FailureCounter func(kind string) func()

// New returns a runner with no handlers, and lets the database's transactions add jobs.
func New(db *store.DB, log *slog.Logger, counter FailureCounter) (_ *Runner, err error) {
	db.Enqueuer, err = enqueuerOf(db)
	return &Runner{db: db, log: log, counter: counter, workers: river.NewWorkers(), stopped: make(chan struct{})}, err
}

// Handle sets the function that works one kind of job. Call it before Start.
func Handle[T river.JobArgs](r *Runner, work func(context.Context, *river.Job[T]) error) {
	var args T
	failed := r.counter(args.Kind())
	river.AddWorker(r.workers, river.WorkFunc(func(ctx context.Context, job *river.Job[T]) error {
		return r.attempt(ctx, job.Kind, failed, func() error { return work(context.WithValue(ctx, stoppingKey{}, r.stopping), job) })
	}))
}

// Start works jobs until ctx ends, beginning with any that a dead server left. Those then
// running get some time to finish, and are otherwise put back. Call Wait before closing the database.
func (r *Runner) Start(ctx context.Context) error {
	id := "hasp-" + rand.Text()
	leave, err := r.db.BePresent(ctx, id)
	if err != nil {
		return err
	}
	driver, closeDriver, err := listeningDriver(ctx, r.db)
	if err != nil {
		leave()
		return err
	}
	r.stopping = ctx
	others := reclaimer{db: r.db, log: r.log, self: id}
	others.pass(ctx)
	r.client, err = river.NewClient(driver, &river.Config{
		ID: id, Workers: r.workers, Logger: slog.New(warningsOnly{r.log.Handler()}),
		Queues:        map[string]river.QueueConfig{jobargs.Urgent: {MaxWorkers: maxWorkers}, jobargs.Bulk: {MaxWorkers: maxWorkers}},
		FetchCooldown: 5 * time.Millisecond, FetchPollInterval: 500 * time.Millisecond,
		JobTimeout: time.Hour, SoftStopTimeout: drainTime,
		CompletedJobRetentionPeriod: time.Minute, ReindexerSchedule: river.NeverSchedule(),
	})
	if err == nil {
		err = r.client.Start(ctx)
	}
	if err != nil {
		closeDriver()
		leave()
		return err
	}
	go func() {
		defer close(r.stopped)
		defer leave() // only once the last job has drained
		defer closeDriver()
		for {
			select {
			case <-r.client.Stopped():
				return
			case <-time.After(reclaimEvery):
				if r.db.Shared() {
					others.pass(ctx)
				}
			}
		}
	}()
	return nil
}

// Wait returns when a runner that started has stopped.
func (r *Runner) Wait() { <-r.stopped }

type stoppingKey struct{}

// Stopping returns a channel that closes when the server that is running a job begins
// to shut down. A job that is only waiting its turn should then return ErrPutBack.
func Stopping(ctx context.Context) <-chan struct{} {
	if stopping, ok := ctx.Value(stoppingKey{}).(context.Context); ok {
		return stopping.Done()
	}
	return nil
}

// ErrPutBack returns a job to its queue without using up an attempt.
var ErrPutBack = river.JobSnooze(0)

// warningsOnly drops River's running commentary.
type warningsOnly struct{ slog.Handler }

func (h warningsOnly) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && h.Handler.Enabled(ctx, level)
}
