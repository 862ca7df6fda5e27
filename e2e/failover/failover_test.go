package failover

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"hasp/e2e/binary"
	"hasp/internal/access"
	"hasp/internal/app/apptest"
	"hasp/internal/civil"
	"hasp/internal/money"
	"hasp/internal/pms/fake"
	"hasp/internal/pmssync/pmssynctest"
	"hasp/internal/store"
	"hasp/internal/store/storetest"
	"hasp/internal/token"
	"hasp/web/api"
)

func TestMain(m *testing.M) { binary.Main(m) }

const writers = 6

// connectedSite returns a location that syncs from a fake PMS. This process works no jobs on it, so only the servers do.
func connectedSite(t *testing.T) *pmssynctest.Site {
	install := apptest.Open(t, pmssynctest.Configure)
	install.Clock.Set(time.Now().Add(-time.Minute))
	install.Must(install.Start(t.Context()))
	site := pmssynctest.NewSite(install, install.Company("Harbor Storage"), "Wharf Street", 30, "blanket_delinquency=true").Connect(pmssynctest.Cubby)
	install.Reopen()
	return site
}

// stall keeps back the PMS's next reply until the test ends.
func stall(site *pmssynctest.Site) (reached func() bool) {
	var arrived atomic.Bool
	site.PMS.OnReply(func(*http.Request) {
		if !arrived.Swap(true) {
			<-site.T.Context().Done()
		}
	})
	return arrived.Load
}

// partner writes to one tenant's units, each of which blanket delinquency makes depend on all the others.
type partner struct {
	t       *testing.T
	token   string
	servers [2]*binary.Server // the second stays up

	acknowledged [2]atomic.Int64
	unanswered   atomic.Int64
}

func marker(write int) string { return fmt.Sprint("write ", write) }

// write sends one unit's nth write, and sends it again to the survivor if the first server gives no answer.
func (p *partner) write(unit, n int) bool {
	body := fmt.Sprintf(`{"units": [{"crm_unit_id": "P%d", "unit_name": "P%[1]d", "occupied": true, "pms_tenant_id": "T1",
		"balance_due": %d, "paid_through_date": "2020-01-31", "pms_status_raw": %q}]}`, unit, 90*(n/(unit+1)%2), marker(n))
	for server := (unit + n) % 2; ; server = 1 {
		status, reply, err := p.send(p.servers[server], fmt.Sprint(unit, " ", n), body)
		switch {
		case status == http.StatusOK && err == nil:
			p.acknowledged[server].Add(1)
			return true
		case err == nil || server == 1:
			p.t.Errorf("write %d of unit %d: %d %s %v", n, unit, status, reply, err)
			return false
		}
		p.unanswered.Add(1)
	}
}

func (p *partner) send(to *binary.Server, key, body string) (status int, reply []byte, err error) {
	request, err := http.NewRequest(http.MethodPatch, to.URL+api.Prefix+"/units", strings.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	request.Header = http.Header{"Authorization": {"Bearer " + p.token}, "Idempotency-Key": {key}, "Content-Type": {"application/json"}}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	reply, err = io.ReadAll(response.Body)
	return response.StatusCode, reply, err
}

// race writes to every unit at once, until stop is called. That returns how many writes each unit had acknowledged.
func (p *partner) race() (stop func() [writers]int) {
	var written [writers]int
	var stopped atomic.Bool
	var all sync.WaitGroup
	for unit := range written {
		all.Go(func() {
			for !stopped.Load() && p.write(unit, written[unit]) {
				written[unit]++
			}
		})
	}
	return func() [writers]int {
		stopped.Store(true)
		all.Wait()
		return written
	}
}

func TestAServerKilledInMidSweepLosesNothing(t *testing.T) {
	storetest.NeedPostgres(t)
	site := connectedSite(t)
	command := func() *binary.Install {
		return binary.New(t, "HASP_DATABASE="+site.Config.Database, "HASP_SECRET_KEY="+storetest.SecretKey, "HASP_ALLOW_PRIVATE_PMS=true")
	}
	p := &partner{t: t, token: command().Run("token", "add", "Keystone", "--scopes", string(token.WriteUnits))}

	// The first server takes the sweep, because it is alone.
	site.Must(site.PMS.EditUnit("A7", func(u *fake.Unit) {
		u.Balance, u.PaidThrough = money.MustParse("90"), civil.Of(time.Now(), time.UTC).AddDays(-9)
	}))
	sweeping := stall(site)
	sweep, err := site.Sync.SyncNow(t.Context(), site.Admin, site.Place.ULID)
	site.Must(err)
	status := func() store.RunStatus {
		return pmssynctest.Read(site, func(tx *store.Tx) (store.SyncRun, error) { return tx.SyncRunByID(sweep.ID) }).Status
	}
	p.servers[0] = command().Serve()
	binary.Eventually(t, "the first server is reading the PMS", sweeping)
	p.servers[1] = command().Serve()

	stop := p.race()
	defer stop()
	binary.Eventually(t, "both servers have taken writes", func() bool {
		return t.Failed() || min(p.acknowledged[0].Load(), p.acknowledged[1].Load()) >= 10*writers
	})
	if got := status(); got != store.RunRunning {
		t.Fatalf("before the kill, the sweep is %s", got)
	}
	p.servers[0].Kill()
	binary.Eventually(t, "the other server ends the sweep", func() bool { return t.Failed() || status() != store.RunRunning && p.unanswered.Load() > 0 })
	written := stop()

	if got, outcome := status(), site.Unit("A7").Decision.Outcome; got != store.RunSucceeded || outcome != access.Delinquent {
		t.Errorf("the sweep is %s, and the unit that fell behind is %s", got, outcome)
	}
	for unit, writes := range written {
		expectWrites(site, site.Unit(fmt.Sprint("P", unit)), writes)
	}
	if said, want := command().Run("check"), fmt.Sprint(30+writers, " units"); !strings.Contains(said, want) {
		t.Errorf("hasp check did not check %s: %s", want, said)
	}
	p.servers[1].Stop()
}

// expectWrites checks that a unit's history holds each of its writes, once and in order.
func expectWrites(site *pmssynctest.Site, unit store.Unit, writes int) {
	history := pmssynctest.Read(site, func(tx *store.Tx) ([]store.HistoryEntry, error) {
		return tx.History(unit.ID, unit.Version, int(unit.Version))
	})
	for _, entry := range history { // newest first
		if entry.Before.Status == entry.After.Status {
			continue // decided again, after a write to another of the tenant's units
		}
		if writes--; entry.After.Status != marker(writes) {
			site.T.Fatalf("%s has %q in place of %q", unit.Name, entry.After.Status, marker(writes))
		}
	}
	if writes != 0 {
		site.T.Errorf("%s lacks its first %d writes", unit.Name, writes)
	}
}
