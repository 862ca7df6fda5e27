package jobs_test

import (
	"context"
	"testing"
	"time"

	"github.com/riverqueue/river"

	"hasp/internal/ops/jobs"
	"hasp/internal/store/storetest"
)

type yearAhead struct{}

func (yearAhead) Now() time.Time { return time.Now().AddDate(1, 0, 0).UTC() }

func (y yearAhead) NowOrNil() *time.Time { return new(y.Now()) }

func TestAJobAddedInTheFutureDoesNotWaitForIt(t *testing.T) {
	t.Parallel()
	db := open(t, storetest.Prepare(t, t.TempDir()))
	client, err := river.NewClient(jobs.Driver(db), &river.Config{Test: river.TestConfig{Time: yearAhead{}}})
	must(t, err)
	added, err := client.Insert(t.Context(), sweep, nil)
	must(t, err)
	if added.Job.ScheduledAt.Before(time.Now().AddDate(0, 11, 0)) {
		t.Fatal("the job was not added in the future")
	}

	ran := make(chan struct{})
	runner, _ := start(t, db, func(context.Context, *job) error {
		close(ran)
		return nil
	})
	must(t, runner.Hasten(t.Context()))
	<-ran
}
