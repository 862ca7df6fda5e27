package bench

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"hasp/internal/app"
	"hasp/internal/app/apptest"
	"hasp/internal/base/outbound"
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/ops/jobs/jobstest"
	"hasp/internal/source/pms"
	"hasp/internal/source/pms/fake"
	"hasp/internal/source/pms/urlfeed"
	"hasp/internal/source/pmssync"
	"hasp/internal/source/pmssync/pmssynctest"
	"hasp/internal/store"
	"hasp/web"
)

// BenchmarkWebhook times storEDGE's overlock events, which need no re-read, from the post to the stored decision.
func BenchmarkWebhook(b *testing.B) {
	install := apptest.Open(b, pmssynctest.Configure)
	must(b, install.Start(b.Context()))
	site := pmssynctest.NewSite(install, install.Company("Benchmark Storage"), "Site 1", unitsPerLocation).Connect(pmssynctest.StorEdge)
	setup, err := site.Sync.SetupOf(b.Context(), site.Admin, site.Place.ULID)
	must(b, err)
	address := serve(b, web.Router(site.App, nil)) + setup.WebhookPath

	waits := make([]time.Duration, 300)
	for n := range waits {
		site.Clock.Advance(time.Second)
		event := fake.Event{Kind: []fake.EventKind{fake.OverlockApplied, fake.OverlockRemoved}[n%2], ID: strconv.Itoa(n), At: site.Clock.Now(), Unit: site.PMS.Unit("A1")}
		request, err := site.Server.Notify(address, setup.WebhookSecret, event)
		must(b, err)
		waits[n] = timed(func() {
			reply, err := http.DefaultClient.Do(request)
			must(b, err)
			if reply.Body.Close(); reply.StatusCode != http.StatusOK {
				b.Fatal(reply.Status)
			}
			for site.Unit("A1").Lockout != (n%2 == 0) {
				time.Sleep(time.Millisecond)
			}
		})
	}
	p99 := percentile(waits, 99)
	report("Webhook received to decision stored, p99 of 300", brief(p99), "under 250 ms", p99 < 250*time.Millisecond)
}

// BenchmarkFleet sweeps many locations through the feed connector and the job queue. It runs only if asked.
func BenchmarkFleet(b *testing.B) {
	if os.Getenv("HASP_BENCH_FLEET") == "" {
		b.Skip("run by make bench-fleet")
	}
	const interval, fullFleet = 15 * time.Minute, 3000
	locations := size("HASP_BENCH_FLEET", fullFleet)
	e := openEstate(b, "", 0, unitsPerLocation, func(c *app.Config) {
		c.Sync.Connectors, c.Sync.Client, c.Sync.Interval = []*pms.Connector{urlfeed.Connector()}, outbound.Options{AllowPrivate: true}, 24*time.Hour
	})
	must(b, e.Start(b.Context()))
	var round atomic.Int64
	address := serve(b, e.feed(&round))

	company := domain.Company{ID: e.admin.Scope.Company}
	for n := range locations {
		e.locations = append(e.locations, e.Location(company, fmt.Sprint("Site ", n+1), "grace_period_days=5"))
		e.connectFeed(e.admin, e.locations[n], fmt.Sprint(address, "/?location=", n))
	}

	began := time.Now()
	round.Store(1)
	took := timed(func() {
		for _, location := range e.locations {
			_, err := e.Sync.SyncNow(b.Context(), e.admin, location.ULID)
			must(b, err)
		}
		must(b, jobstest.Idle(b.Context(), e.DB))
	})
	share := interval * time.Duration(locations) / fullFleet
	report("Sweeping "+text.Count(locations, "location")+" of 1,000 units, 1% changed", took.Round(time.Second).String(), "inside "+share.String(), took <= share)
	for _, location := range e.locations {
		if n := e.changedSince(began, location); n != unitsPerLocation/100 {
			b.Errorf("%d units changed at %s", n, location.Name)
		}
	}
}

// changedSince adds up a location's sweeps, since a scheduled one may bring the change before the one that was asked for.
func (e *estate) changedSince(began time.Time, location domain.Location) (units int) {
	for _, run := range read(e, func(tx *store.Tx) ([]domain.SyncRun, error) { return tx.SyncRuns(location.ID, store.RunFilter{}, 10) }) {
		if run.Status != domain.RunSucceeded {
			e.b.Errorf("a run ended as %+v", run)
		}
		if run.FinishedAt.After(began) {
			units += run.Changed
		}
	}
	return units
}

// feed publishes each location's roster as JSON, working it out afresh so that the fake holds none in memory.
func (e *estate) feed(round *atomic.Int64) http.HandlerFunc {
	type row struct{ ID, Name, Status, Tenant, First, Last, Phone, MoveIn, Paid, Balance string }
	status := map[bool]string{true: "Occupied", false: "Vacant"}
	return func(w http.ResponseWriter, r *http.Request) {
		location, _ := strconv.Atoi(r.URL.Query().Get("location"))
		var rows []row
		for _, c := range e.roster(location, int(round.Load()), 1) {
			tenant, _ := c.Tenant.Get()
			moveIn, _ := c.MoveIn.Get()
			paid, _ := c.PaidThrough.Get()
			balance, _ := c.Balance.Get()
			rows = append(rows, row{
				c.ExternalID, c.Name.Or(""), status[c.Occupied.Or(false)], tenant.ExternalID, tenant.FirstName.Or(""), tenant.LastName.Or(""), tenant.Phone.Or(""),
				moveIn.String(), paid.String(), balance.String(),
			})
		}
		if err := json.NewEncoder(w).Encode(rows); err != nil {
			e.b.Error(err)
		}
	}
}

func (e *estate) connectFeed(admin permission.Actor, location domain.Location, address string) {
	ctx := e.b.Context()
	_, err := e.Sync.Connect(ctx, admin, location.ULID, "feed", outbound.Settings{
		"base_url": address, "format": "json", "auth": "none", "unit_id_field": "ID", "unit_name_field": "Name", "tenant_id_field": "Tenant",
		"status_field": "Status", "first_name_field": "First", "last_name_field": "Last", "phone_field": "Phone",
		"move_in_field": "MoveIn", "paid_through_field": "Paid", "balance_field": "Balance",
	})
	must(e.b, err)
	must(e.b, jobstest.Idle(ctx, e.DB))
	review, err := e.Sync.Review(ctx, admin, location.ULID, pmssync.Choices{})
	must(e.b, err)
	_, err = e.Sync.Approve(ctx, admin, location.ULID, pmssync.Choices{}, review.Digest())
	must(e.b, err)
}
