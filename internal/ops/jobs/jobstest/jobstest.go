// Package jobstest lets a test wait for background work.
package jobstest

import (
	"context"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"hasp/internal/ops/jobs"
	"hasp/internal/store"
)

// Idle returns once no job is running or ready to run.
func Idle(ctx context.Context, db *store.DB) error {
	client, err := river.NewClient(jobs.Driver(db), &river.Config{})
	first := river.NewJobListParams().States(rivertype.JobStateAvailable, rivertype.JobStateRunning).OrderBy(river.JobListOrderByScheduledAt, river.SortOrderAsc).First(1)
	for poll := time.Tick(5 * time.Millisecond); err == nil; <-poll {
		open, err := client.JobList(ctx, first)
		if err != nil || len(open.Jobs) == 0 || open.Jobs[0].ScheduledAt.After(time.Now().Add(time.Millisecond)) {
			return err
		}
	}
	return err
}
