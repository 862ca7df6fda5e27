package jobs_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/riverqueue/river"

	"hasp/e2e/binary"
	"hasp/internal/ops/jobs"
	"hasp/internal/ops/jobs/jobargs"
	"hasp/internal/ops/jobs/jobstest"
	"hasp/internal/store"
	"hasp/internal/store/storetest"
)

type job = river.Job[jobargs.Read]

var sweep = jobargs.Read{Location: 1, Queue: jobargs.Bulk}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, address string) *store.DB {
	db, err := store.Open(t.Context(), address, time.Now)
	must(t, err)
	t.Cleanup(func() { db.Close() })
	must(t, jobs.Migrate(t.Context(), db))
	newRunner(t, db) // so that jobs can be added before any is worked
	return db
}

func newRunner(t *testing.T, db *store.DB) *jobs.Runner {
	runner, err := jobs.New(db, slog.New(slog.DiscardHandler), func(string) func() { return func() {} })
	must(t, err)
	return runner
}

func start(t *testing.T, db *store.DB, work func(context.Context, *job) error) (runner *jobs.Runner, stop func()) {
	ctx, stop := context.WithCancel(t.Context())
	runner = newRunner(t, db)
	jobs.Handle(runner, work)
	must(t, runner.Start(ctx))
	t.Cleanup(runner.Wait)
	return runner, stop
}

func enqueue(t *testing.T, db *store.DB, args jobargs.Read) {
	must(t, db.Write(t.Context(), func(tx *store.Tx) error { return tx.Enqueue(args) }))
}

func TestAJobRunsOnceAndOnlyIfItsTransactionCommits(t *testing.T) {
	t.Parallel()
	db := open(t, storetest.Prepare(t, t.TempDir()))
	must(t, db.DryRun(t.Context(), func(tx *store.Tx) error { return tx.Enqueue(jobargs.Read{Location: 2, Queue: jobargs.Bulk}) }))
	enqueue(t, db, sweep)
	enqueue(t, db, sweep)
	ran := make(chan int64, 9)
	start(t, db, func(_ context.Context, j *job) error {
		ran <- j.Args.Location
		return nil
	})
	must(t, jobstest.Idle(t.Context(), db))
	if len(ran) != 1 || <-ran != 1 {
		t.Fatal("want the committed job alone, and once")
	}

	enqueue(t, db, sweep)
	must(t, jobstest.Idle(t.Context(), db))
	if len(ran) != 1 {
		t.Error("a finished job blocked the next")
	}
}

func TestShutdownDrainsAndKeepsWhatWasPutBack(t *testing.T) {
	t.Parallel()
	db := open(t, storetest.Prepare(t, t.TempDir()))
	began, drained := make(chan struct{}), make(chan error, 1)
	first, stop := start(t, db, func(ctx context.Context, j *job) error {
		began <- struct{}{}
		<-jobs.Stopping(ctx)
		if j.Args.Location == 2 {
			return jobs.ErrPutBack
		}
		drained <- db.Write(ctx, func(tx *store.Tx) error { return tx.SetSetting("drained", "yes") })
		return nil
	})
	enqueue(t, db, sweep)
	enqueue(t, db, jobargs.Read{Location: 2, Queue: jobargs.Urgent})
	<-began
	<-began
	stop()
	first.Wait()
	must(t, <-drained)

	ran := make(chan int64, 9)
	start(t, db, func(_ context.Context, j *job) error {
		ran <- j.Args.Location
		return nil
	})
	must(t, jobstest.Idle(t.Context(), db))
	if len(ran) != 1 || <-ran != 2 {
		t.Error("want only the job that was put back to run after the restart")
	}
}

func TestAJobThatLosesItsConnectionIsTriedAgainInPlace(t *testing.T) {
	storetest.NeedPostgres(t)
	t.Parallel()
	address := storetest.Prepare(t, t.TempDir())
	db := open(t, address)
	obstacle := storetest.Obstruct(t, address, "LOCK TABLE install_settings")
	attempts := make(chan int, 1)
	start(t, db, func(ctx context.Context, j *job) error {
		err := db.Write(ctx, func(tx *store.Tx) error { return tx.SetSetting("worked", "yes") })
		if err == nil {
			attempts <- j.Attempt
		}
		return err
	})
	enqueue(t, db, sweep)
	binary.Eventually(t, "the job is writing", obstacle.Reached)
	obstacle.DisconnectWaiters()
	obstacle.Clear()
	if attempt := <-attempts; attempt != 1 {
		t.Errorf("it ended as attempt %d, so River had to record the failure", attempt)
	}
}

func absentServers(t *testing.T, db *store.DB) []string {
	absent, err := store.Reading(t.Context(), db, (*store.Tx).AbsentServers)
	must(t, err)
	return absent
}

func TestAServerKeepsItsJobThroughDroppedConnectionsAndWhileItDrains(t *testing.T) {
	storetest.NeedPostgres(t)
	t.Parallel()
	address := storetest.Prepare(t, t.TempDir())
	db := open(t, address)
	began, finish := make(chan struct{}, 9), make(chan struct{})
	runner, stop := start(t, db, func(context.Context, *job) error {
		began <- struct{}{}
		<-finish
		return nil
	})
	enqueue(t, db, sweep)
	<-began
	count := func(what, where string) (n int) {
		must(t, db.Writer().QueryRow(`SELECT COUNT(`+what+`) FROM pg_stat_activity WHERE datname = current_database() AND `+where).Scan(&n))
		return n
	}
	const presence, listener = `application_name LIKE 'hasp-%'`, `query LIKE 'LISTEN%'`
	for range 6 {
		count(`pg_terminate_backend(pid, 60000)`, `(`+presence+` OR `+listener+`)`)
		binary.Eventually(t, "the server is present again", func() bool { return len(absentServers(t, db)) == 0 })
	}
	stop()
	binary.Eventually(t, "the listener has closed", func() bool { return count(`*`, listener) == 0 })
	if absent := absentServers(t, db); len(absent) != 0 || len(began) != 0 {
		t.Errorf("%v count as absent, and the job began %d more times", absent, len(began))
	}
	close(finish)
	runner.Wait()
	binary.Eventually(t, "the server has left", func() bool { return count(`*`, presence) == 0 })
}

const victimEnv = "HASP_TEST_VICTIM_DATABASE"

func TestAJobResumesAfterItsServerIsKilled(t *testing.T) {
	if address := os.Getenv(victimEnv); address != "" {
		db := open(t, address)
		runner, _ := start(t, db, func(ctx context.Context, _ *job) error {
			fmt.Println("working")
			<-ctx.Done()
			return errors.New("not killed")
		})
		enqueue(t, db, sweep)
		runner.Wait()
		return
	}
	t.Parallel()
	address := storetest.Prepare(t, t.TempDir())
	victim := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	victim.Env = append(os.Environ(), victimEnv+"="+address)
	output, err := victim.StdoutPipe()
	must(t, err)
	must(t, victim.Start())
	if line, err := bufio.NewReader(output).ReadString('\n'); line != "working\n" {
		t.Fatalf("the first server said %q, %v", line, err)
	}
	db := open(t, address)
	if store.IsPostgres(address) {
		if absent := absentServers(t, db); len(absent) != 0 {
			t.Errorf("a live server counts as absent: %v", absent)
		}
	}
	must(t, victim.Process.Kill())
	_ = victim.Wait() // it reports the kill

	attempts := make(chan int, 1)
	start(t, db, func(_ context.Context, j *job) error {
		attempts <- j.Attempt
		return nil
	})
	if attempt := <-attempts; attempt != 2 {
		t.Errorf("resumed as attempt %d, want 2", attempt)
	}
}
