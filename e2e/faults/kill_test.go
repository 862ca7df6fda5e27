//go:build unix

package faults_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"hasp/e2e/binary"
	"hasp/internal/domain"
	"hasp/internal/source/pms/fake"
)

var (
	seed  = flag.Uint64("seed", 1, "chooses the moments of kills and cancellations")
	kills = flag.Int("kills", 6, "how many times to kill the server")
)

// writer sends numbered writes, one after another, and remembers the last that was acknowledged.
type writer struct {
	write        func(ctx context.Context, n int) error
	acknowledged atomic.Int64
}

func (w *writer) last() int { return int(w.acknowledged.Load()) }

// run begins with the write that was cut short, as a partner or a PMS would.
func (w *writer) run(ctx context.Context) error {
	for ctx.Err() == nil {
		if err := w.write(ctx, w.last()+1); err != nil {
			return err
		}
		w.acknowledged.Add(1)
	}
	return nil
}

func TestAKillLosesNothingThatWasAcknowledged(t *testing.T) {
	s := newSite(t)
	random := rand.New(rand.NewPCG(*seed, 0))
	pushes, imports, sweeps, webhooks := &writer{write: s.push}, &writer{write: s.importRoll}, &writer{write: s.sweep}, &writer{write: s.overlock}
	writers := []*writer{pushes, imports, sweeps, webhooks}
	s.server = s.Serve()
	for range *kills {
		ctx, killImport := context.WithCancel(t.Context())
		var running sync.WaitGroup
		var killed atomic.Bool
		before := map[*writer]int{}
		for _, w := range writers {
			before[w] = w.last()
			running.Go(func() {
				if err := w.run(ctx); !killed.Load() {
					t.Errorf("a write failed before the kill: %v", err)
				}
			})
		}
		binary.Eventually(t, "every kind of write is under way", func() bool {
			return t.Failed() || !slices.ContainsFunc(writers, func(w *writer) bool { return w.last() == before[w] })
		})
		time.Sleep(time.Duration(random.Int64N(int64(400 * time.Millisecond))))
		killed.Store(true)
		s.server.Kill()
		killImport()
		if running.Wait(); t.Failed() {
			return
		}

		s.server = s.Serve()
		s.wantBatch(s.pushed, pushes.last(), pushes.last()+1)
		s.wantBatch(s.imported, imports.last(), imports.last()+1)
		s.awaitSweep(sweeps.last())
		s.awaitOverlocks(webhooks.last())
		s.Run("check")
	}
	t.Logf("%d pushes, %d imports, %d sweeps and %d webhooks", pushes.last(), imports.last(), sweeps.last(), webhooks.last())
}

// importRoll runs hasp import, and kills it if ctx ends first.
func (s *site) importRoll(ctx context.Context, batch int) error {
	var roll, said strings.Builder
	roll.WriteString("Unit,Tenant,Balance\n")
	for n := range batchUnits {
		fmt.Fprintf(&roll, "B%d,Pat Example%[1]d,-%d.00\n", n, batch)
	}
	command := s.Command("import", "-", "--location", s.imported.ULID)
	command.Stdin, command.Stderr = strings.NewReader(roll.String()), &said
	if err := command.Start(); err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() { _ = command.Process.Kill() })()
	err := command.Wait()
	if _, failed := errors.AsType[*exec.ExitError](err); failed {
		return fmt.Errorf("%w: %s", err, &said)
	}
	return err
}

// sweep first lets the last one finish, so that none reads the PMS while it is being changed.
func (s *site) sweep(ctx context.Context, batch int) error {
	for batch > 1 {
		page, err := send(s.apiRequest(ctx, http.MethodGet, "/units?per_page=1&filter[location]="+s.swept.Place.ULID, nil))
		if err != nil {
			return err
		}
		if -gjson.Get(page, "data.0.balance_due").Float() >= float64(batch-1) {
			break
		}
		time.Sleep(10 * time.Millisecond)
	}
	return s.askForSweep(batch)
}

// overlockNumber says what a webhook does: they overlock each unit in turn, then free each, and so on.
func overlockNumber(n int) (unit string, on bool) {
	return fmt.Sprint("A", (n-1)%pmsUnits+1), (n-1)/pmsUnits%2 == 0
}

func (s *site) overlock(_ context.Context, n int) error {
	unit, on := overlockNumber(n)
	event := fake.Event{Kind: fake.OverlockRemoved, ID: fmt.Sprint(n), At: time.Now(), Unit: s.hooked.PMS.Unit(unit)}
	if on {
		event.Kind = fake.OverlockApplied
	}
	if err := s.hooked.PMS.Overlock(unit, on); err != nil {
		return err
	}
	_, err := send(s.hooked.Server.Notify(s.server.URL+s.hooked.WebhookPath, s.hooked.WebhookSecret, event))
	time.Sleep(10 * time.Millisecond) // or they would crowd out the other writes
	return err
}

func (s *site) awaitOverlocks(acknowledged int) {
	want := map[string]bool{}
	for n := 1; n <= acknowledged; n++ {
		unit, on := overlockNumber(n)
		want[unit] = on
	}
	inDoubt, _ := overlockNumber(acknowledged + 1)
	binary.Eventually(s.T, fmt.Sprint(acknowledged, " webhooks have had their effect"), func() bool {
		return !slices.ContainsFunc(s.units(s.hooked.Place), func(u domain.Unit) bool { return u.Name != inDoubt && u.Lockout != want[u.Name] })
	})
}

func TestASweepThatWasKilledIsResumed(t *testing.T) {
	s := newSite(t)
	s.server = s.Serve()
	release := s.stallSweep(1)
	s.server.Kill()
	release()
	s.wantBatch(s.swept.Place, 0, 0)
	s.server = s.Serve()
	s.awaitSweep(1)
}

func TestCancelledRequestsLeaveTheWriterUsable(t *testing.T) {
	s := newSite(t)
	s.server = s.Serve()
	began := time.Now()
	s.must(s.push(t.Context(), 1))
	window, random := time.Since(began), rand.New(rand.NewPCG(*seed, 0))
	const last = 30
	for batch := 2; batch < last; batch++ {
		ctx, cancel := context.WithTimeout(t.Context(), time.Duration(random.Int64N(int64(window))))
		switch err := s.push(ctx, batch); {
		case err == nil:
			window = window*3/4 + 1
		case !errors.Is(err, context.DeadlineExceeded):
			t.Fatal(err)
		}
		cancel()
		s.wantBatch(s.pushed, 1, batch)
	}
	s.must(s.push(t.Context(), last))
	s.wantBatch(s.pushed, last, last)
	s.Run("check")
}

func TestSIGTERMFinishesRequestsAndJobs(t *testing.T) {
	s := newSite(t)
	s.server = s.Serve()
	release := s.stallSweep(1)

	// The body is not taken from the pipe until the handler has asked for it.
	body, sending := io.Pipe()
	r, err := s.apiRequest(t.Context(), http.MethodPatch, "/units", body)
	s.must(err)
	r.Header.Set("Expect", "100-continue")
	r.ContentLength = int64(len(s.pushBody(1)))
	answered := make(chan error, 1)
	go func() {
		answer, err := (&http.Transport{ExpectContinueTimeout: time.Hour}).RoundTrip(r)
		if err == nil {
			err = answer.Body.Close()
		}
		answered <- err
	}()
	_, err = io.WriteString(sending, s.pushBody(1)[:1])
	s.must(err)

	s.server.Terminate()
	binary.Eventually(t, "new connections are refused", func() bool {
		conn, err := net.Dial("tcp", r.URL.Host)
		if err == nil {
			conn.Close()
		}
		return err != nil
	})
	_, err = io.WriteString(sending, s.pushBody(1)[1:])
	s.must(errors.Join(err, sending.Close(), <-answered))
	release()
	s.server.Wait()
	s.wantBatch(s.pushed, 1, 1)
	s.wantBatch(s.swept.Place, 1, 1)
}
