package bench

import (
	"bufio"
	"context"
	"fmt"
	"net/http"
	"os"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"hasp/e2e/binary"
	"hasp/internal/app"
	"hasp/internal/apply"
	"hasp/internal/base/text"
	"hasp/internal/domain/fact"
	"hasp/internal/store"
)

// BenchmarkSlowReports stands four reads in for reports. Each goes through a location's units over and over, and never lets go.
func BenchmarkSlowReports(b *testing.B) {
	e := openEstate(b, "small", 1, unitsPerLocation)
	requests := []struct{ path, token string }{{"/api/v2/access", e.subjects()[0].tenantToken}, {"/healthz", ""}, {"/units", ""}}
	p99s := func() (p99s []time.Duration) {
		for _, r := range requests {
			times := make([]time.Duration, 1000)
			for i := range times {
				times[i] = timed(func() { e.get(r.path, r.token) })
			}
			p99s = append(p99s, percentile(times, 99))
		}
		return p99s
	}
	idle := p99s()

	ctx, stop := context.WithCancel(b.Context())
	var reports sync.WaitGroup
	for range 4 {
		reports.Go(func() {
			err := e.DB.Read(ctx, func(tx *store.Tx) (err error) {
				for err == nil {
					_, err = tx.UnitsAt(e.locations[0].ID)
				}
				return err
			})
			if ctx.Err() == nil {
				b.Error(err)
			}
		})
	}
	time.Sleep(time.Second)
	busy := p99s()
	stop()
	reports.Wait()
	for i, r := range requests {
		reportRatio(r.path+", p99 beside four slow reports against idle", busy[i], idle[i], 5)
	}
}

// BenchmarkIdlePages measures the real binary for longer than a stream lasts, so that opening them again is counted.
func BenchmarkIdlePages(b *testing.B) {
	const pages, idle = 2000, 52 * time.Second
	e := openEstate(b, "small", 1, unitsPerLocation)
	install := binary.New(b)
	install.Dir = e.Config.DataDir
	server := install.Serve()
	defer server.Stop()

	ctx, stop := context.WithCancel(b.Context())
	defer stop()
	opened, told := make(chan struct{}, 3*pages), make(chan struct{}, 3*pages)
	for range pages {
		go e.keepWatching(ctx, server.URL, opened, told)
		<-opened
		<-told // that it has missed everything so far
	}
	before := processorTime(b, server.Process.Pid)
	time.Sleep(idle)
	cores := (processorTime(b, server.Process.Pid) - before).Seconds() / idle.Seconds()
	report("2,000 idle live pages", fmt.Sprintf("%.3f of a core", cores), "under 0.05", cores < 0.05)

	for len(told) > 0 { // of anything that the clock changed
		<-told
	}
	u := e.unit(0, "R1")
	e.Apply(e.locations[0], apply.Batch{Changes: []apply.Change{{Unit: u.ID, Update: fact.Update{Lockout: fact.Set(!u.Lockout)}}}})
	took := timed(func() {
		for range pages {
			<-told
		}
	})
	report("Telling all of them of a change", brief(took), "within a second", took < time.Second)
}

// keepWatching does what a browser's EventSource does.
func (e *estate) keepWatching(ctx context.Context, server string, opened, told chan<- struct{}) {
	client, last := &http.Client{Transport: &http.Transport{}}, ""
	for ctx.Err() == nil {
		request, _ := http.NewRequestWithContext(ctx, http.MethodGet, server+"/live", nil)
		request.Header = http.Header{"Cookie": {e.cookie}, "Accept": {"text/event-stream"}, "Last-Event-Id": {last}}
		reply, err := client.Do(request)
		if err != nil {
			return
		}
		opened <- struct{}{}
		for lines := bufio.NewScanner(reply.Body); lines.Scan(); {
			if id, found := strings.CutPrefix(lines.Text(), "id: "); found {
				last = id
			} else if lines.Text() == "data: changed" {
				told <- struct{}{}
			}
		}
		reply.Body.Close()
		time.Sleep(500 * time.Millisecond)
	}
}

func processorTime(b *testing.B, pid int) (used time.Duration) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		b.Skip("processor time is measured only on Linux")
	}
	for _, field := range strings.Fields(string(stat))[13:15] { // in user and kernel mode
		hundredths, err := strconv.Atoi(field)
		must(b, err)
		used += time.Duration(hundredths) * 10 * time.Millisecond
	}
	return used
}

// smallWrite times a write such as a person makes.
func (e *estate) smallWrite() time.Duration {
	return timed(func() {
		if err := e.DB.Write(e.b.Context(), func(tx *store.Tx) error { return tx.SetSetting("benchmark", tx.Now.String()) }); err != nil {
			e.b.Error(err)
		}
	})
}

func BenchmarkFirstOfTheMonth(b *testing.B) {
	locations := 2 * largeLocation() / unitsPerLocation
	var ahead atomic.Int64
	e := openEstate(b, "", locations, 0, func(c *app.Config) {
		c.Clock = func() time.Time { return time.Now().Add(time.Duration(ahead.Load())) }
	})
	for n := range locations {
		e.let(n, unitsPerLocation, func(unit int) (tenant, paidDays int) { return e.person(0, unit), 0 })
	}
	var took, waited time.Duration
	floor := e.writeFloor(func() {
		ahead.Store(int64(24 * time.Hour))
		waited = during(func() { took = timed(func() { must(b, e.CatchUp(b.Context())) }) }, e.smallWrite)
	})
	if e.unit(locations-1, "R1").Balance.IsZero() {
		b.Fatal("no rent was charged")
	}
	reportRatio("Charging and deciding "+text.Count(locations*unitsPerLocation, "unit")+" at midnight, against the write floor", took, floor, 3)
	each := took / time.Duration(locations)
	report("Longest wait of a person's write meanwhile", fmt.Sprintf("%s, where a location takes %s", brief(waited), brief(each)), "about one location", waited < 3*each)
}
