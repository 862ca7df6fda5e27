package app_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"hasp/internal/app"
	"hasp/internal/app/apptest"
	"hasp/internal/base/outbound"
	"hasp/internal/deliver/twilio/twiliofake"
	"hasp/internal/identity/permission"
	"hasp/internal/source/pms"
	"hasp/internal/source/pms/fake/fakewire"
	"hasp/internal/source/pms/stora"
	"hasp/internal/source/pms/stora/storafake"
	"hasp/internal/source/pmssync/pmssynctest"
	"hasp/internal/store/storetest"
)

// burst is how many calls may come at once, where the limit is 60 a minute.
const burst = 10

// twoServers returns two servers on a clock that stands still, and a count of the calls that had to wait.
func twoServers(t *testing.T) ([2]*apptest.Install, *atomic.Int32) {
	storetest.NeedPostgres(t)
	waits := new(atomic.Int32)
	client := outbound.Options{AllowPrivate: true, Wait: func(context.Context, time.Duration) error {
		waits.Add(1)
		return nil
	}}
	first := apptest.Open(t, func(c *app.Config) {
		c.Sync.Connectors, c.Sync.Client, c.Messages.Texts = []*pms.Connector{stora.Connector()}, client, client
	})
	return [2]*apptest.Install{first, first.Beside()}, waits
}

func TestServersShareTwiliosLimit(t *testing.T) {
	servers, waits := twoServers(t)
	first := servers[0]
	admin := first.Actor(first.Company("Harbor Storage"), permission.Admin)
	first.Must(first.Messages.SaveTwilio(t.Context(), admin, twiliofake.Start(t).Settings()))
	for n := range 2 * burst {
		first.Must(servers[n%2].Messages.TestText(t.Context(), admin, "(202) 555-0143"))
	}
	if got := waits.Load(); got != burst {
		t.Errorf("%d of %d texts waited", got, 2*burst)
	}
}

func TestServersShareAPMSsLimit(t *testing.T) {
	servers, waits := twoServers(t)
	first := servers[0]
	company := first.Company("Harbor Storage")
	at, admin := first.Location(company, "Wharf"), first.Actor(company, permission.Admin)
	vendor, calls := fakewire.Server{Protocol: storafake.New(), Facility: pmssynctest.NewFacility(first.Clock.Now, 1)}, new(atomic.Int32)
	listening := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		calls.Add(1)
		vendor.ServeHTTP(w, r)
	}))
	defer listening.Close()
	for n := range 2 * burst {
		_, err := servers[n%2].Sync.Connect(t.Context(), admin, at.ULID, "stora", vendor.Settings(listening.URL))
		first.Must(err)
	}
	if got := waits.Load(); got != calls.Load()-burst {
		t.Errorf("%d of %d calls waited", got, calls.Load())
	}
}
