package pmssync_test

import (
	"fmt"
	"slices"
	"strconv"
	"testing"
	"time"

	"hasp/internal/pms/fake"
	"hasp/internal/pmssync/pmssynctest"
	"hasp/internal/store"
)

const benchLocations, benchUnits = 5, 1000

// estate connects many locations to SiteLink fakes, which share the benchmark's processors.
func estate(s site) (sites []site) {
	for n := range benchLocations {
		sites = append(sites, site{Site: pmssynctest.NewSite(s.Install, s.company, fmt.Sprint("Site ", n), benchUnits).Connect(sitelink)})
	}
	return sites
}

// sweepAll queues a sweep of each site, in which one unit in a hundred has changed.
func sweepAll(sites []site) {
	for _, s := range sites {
		s.edit(1, benchUnits/100, func(u *fake.Unit) { u.PaidThrough = u.PaidThrough.AddDays(1) })
		_, err := s.Sync.SyncNow(s.T.Context(), s.Admin, s.Place.ULID)
		s.Must(err)
	}
}

func BenchmarkSweep(b *testing.B) {
	s := newSite(b, 0)
	sites := estate(s)
	for b.Loop() {
		sweepAll(sites)
		s.Settle()
	}
	equal(b, "changed", sites[0].health().LastRun.Changed, benchUnits/100)
	b.ReportMetric(float64(b.N*benchLocations)/b.Elapsed().Minutes()*15, "locations/15min")
}

// BenchmarkWebhook times an overlock from its arrival to its stored decision, beside one sweep every 300 ms.
func BenchmarkWebhook(b *testing.B) {
	s := connected(b, storedge, benchUnits)
	sites := estate(s)
	var waits []time.Duration
	var swept time.Time
	for n := 0; b.Loop(); n++ {
		if time.Since(swept) >= 300*time.Millisecond {
			swept = time.Now()
			sweepAll(sites[n%benchLocations:][:1])
		}
		s.Clock.Advance(time.Second)
		connection, delivery := s.delivery([]fake.EventKind{fake.OverlockApplied, fake.OverlockRemoved}[n%2], strconv.Itoa(n), s.PMS.Unit("A1"))
		began := time.Now()
		s.Must(s.Sync.Receive(b.Context(), connection, delivery))
		for s.Unit("A1").Lockout != (n%2 == 0) {
			time.Sleep(time.Millisecond)
		}
		waits = append(waits, time.Since(began))
	}
	s.Settle()
	equal(b, "failed runs", len(sites[0].runs(store.RunFilter{Status: store.RunFailed})), 0)
	slices.Sort(waits)
	b.ReportMetric(waits[len(waits)/2].Seconds()*1000, "median-ms")
	b.ReportMetric(waits[len(waits)*99/100].Seconds()*1000, "p99-ms")
}
