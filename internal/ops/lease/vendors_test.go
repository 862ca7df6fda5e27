package lease_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"hasp/internal/app/apptest"
	"hasp/internal/base/outbound"
	"hasp/internal/ops/lease"
	"hasp/internal/store/storetest"
)

// twoServers returns a function that calls a vendor from either of two servers, whose waits move the clock.
func twoServers(t *testing.T, limit outbound.Limit, vendor http.HandlerFunc) (*storetest.Clock, func(server int) error) {
	storetest.NeedPostgres(t)
	first := apptest.Open(t)
	fake := httptest.NewServer(vendor)
	t.Cleanup(fake.Close)
	var clients []*outbound.Client
	for _, install := range []*apptest.Install{first, first.Beside()} {
		clients = append(clients, outbound.NewClient(outbound.Peer{Noun: "PMS"}, outbound.Options{
			AllowPrivate: true, Servers: lease.VendorLimits(install.DB, install.Key), Now: first.Clock.Now,
			Wait: func(_ context.Context, d time.Duration) error {
				first.Clock.Advance(d)
				return nil
			},
		}))
	}
	return first.Clock, func(server int) error {
		_, err := outbound.Fetch(t.Context(), clients[server%2].Caller("account", limit, nil), outbound.Request{URL: fake.URL},
			func(r outbound.Reply) (int, error) { return r.Status, nil })
		return err
	}
}

func TestTwoServersShareAVendorsRate(t *testing.T) {
	clock, call := twoServers(t, outbound.Limit{PerMinute: 60}, func(http.ResponseWriter, *http.Request) {})
	inAMinute := func() (calls int) {
		for end := clock.Now().Add(time.Minute); ; calls++ {
			if err := call(calls); err != nil {
				t.Fatal(err)
			}
			if !clock.Now().Before(end) {
				return calls
			}
		}
	}
	if calls := inAMinute(); calls < 55 || calls > 60 {
		t.Errorf("%d calls were made in a minute", calls)
	}
	clock.Advance(-48 * time.Hour)
	if calls := inAMinute(); calls < 55 || calls > 60 {
		t.Errorf("%d calls were made in a minute after the clock went back", calls)
	}
}

func TestTwoServersCallOneAtATime(t *testing.T) {
	var calling atomic.Int32
	_, call := twoServers(t, outbound.Limit{OneAtATime: true}, func(w http.ResponseWriter, _ *http.Request) {
		if calling.Add(1) > 1 {
			t.Error("two calls overlapped")
		}
		defer calling.Add(-1)
		_, _ = w.Write(make([]byte, 8<<20)) // more than the connection takes at once
	})
	var calls errgroup.Group
	for server := range 12 {
		calls.Go(func() error { return call(server) })
	}
	if err := calls.Wait(); err != nil {
		t.Fatal(err)
	}
}
