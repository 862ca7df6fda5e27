package jobs

import (
	"context"
	"errors"
	"time"

	"github.com/riverqueue/river"

	"hasp/internal/base/fault"
)

const maxWaitForDatabase = time.Minute

// attempt works a job, and reports its failure or panic.
//
// While the database cannot be written, the job is tried again in place. River could not record the
// failure either, and would leave the job running for hours, with its location's sync stuck behind it.
func (r *Runner) attempt(ctx context.Context, kind string, failed func(), work func() error) error {
	for wait := time.Second; ; wait = min(2*wait, maxWaitForDatabase) {
		err := counted(failed, work)
		if !isFailure(err) {
			return err
		}
		r.log.Warn("a job failed", "kind", kind, "error", err)
		if !fault.Is(err, fault.Unavailable) {
			return err
		}
		select {
		case <-time.After(wait):
		case <-r.stopping.Done():
			return ErrPutBack
		case <-ctx.Done():
			return err
		}
	}
}

func counted(failed func(), work func() error) (err error) {
	panicked := true
	defer func() {
		if panicked || isFailure(err) {
			failed()
		}
	}()
	err = work()
	panicked = false
	return err
}

func isFailure(err error) bool {
	_, snoozed := errors.AsType[*river.JobSnoozeError](err)
	return err != nil && !snoozed
}
