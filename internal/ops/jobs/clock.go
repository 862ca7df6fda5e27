package jobs

import (
	"context"
	"errors"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"hasp/internal/domain"
)

// HastenEvery is how often a server should call Hasten.
const HastenEvery = 10 * time.Second

// Hasten frees the jobs that were added or last tried in the future, and would otherwise wait for it. Call it after Start.
func (r *Runner) Hasten(ctx context.Context) error {
	waiting, err := r.client.JobList(ctx, river.NewJobListParams().States(rivertype.JobStateAvailable, rivertype.JobStateRetryable).
		OrderBy(river.JobListOrderByScheduledAt, river.SortOrderDesc).First(500))
	if err != nil {
		return err
	}
	now := time.Now() // River keeps the machine's time
	for _, job := range waiting.Jobs {
		ahead := domain.InFuture(job.CreatedAt, now) && job.Attempt == 0 || job.AttemptedAt != nil && domain.InFuture(*job.AttemptedAt, now)
		if !ahead || !job.ScheduledAt.After(now) {
			continue
		}
		if _, err := r.client.JobRetry(ctx, job.ID); err != nil && !errors.Is(err, rivertype.ErrNotFound) {
			return err
		}
	}
	return nil
}
