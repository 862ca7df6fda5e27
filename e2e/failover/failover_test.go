package failover

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"hasp/e2e/binary"
	"hasp/internal/app/apptest"
	"hasp/internal/base/civil"
	"hasp/internal/base/money"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/identity/apitoken"
	"hasp/internal/source/pms/fake"
	"hasp/internal/source/pmssync/pmssynctest"
	"hasp/internal/store"
	"hasp/internal/store/storetest"
	"hasp/web/api"
)

func TestMain(m *testing.M) { binary.Main(m) }

const (
	writers  = 6
	pmsUnits = 30
)

// connectedSite returns a location that syncs from a fake PMS. This process works no jobs on it, so only the servers do.
func connectedSite(t *testing.T) *pmssynctest.Site {
	install := apptest.Open(t, pmssynctest.Configure)
	install.Clock.Set(time.Now().Add(-time.Minute))
	install.Must(install.Start(t.Context()))
	site := pmssynctest.NewSite(install, install.Company("Harbor Storage"), "Wharf Street", pmsUnits, "blanket_delinquency=true").Connect(pmssynctest.Cubby)
	install.Reopen()
	return site
}

// stall keeps back the PMS's next reply until it is released, or the test ends.
func stall(site *pmssynctest.Site) (reached func() bool, release func()) {
	var arrived atomic.Bool
	released, release := context.WithCancel(site.T.Context())
	site.PMS.OnReply(func(*http.Request) {
		if !arrived.Swap(true) {
			<-released.Done()
		}
	})
	return arrived.Load, release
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

// failover is two servers taking racing writes, while the first waits for the PMS to answer a sweep that changes every unit.
type failover struct {
	*pmssynctest.Site
	partner *partner
	sweep   domain.SyncRun
	answer  func()
	stop    func() [writers]int
}

var owed = money.MustParse("90")

func beginFailover(t *testing.T) *failover {
	storetest.NeedPostgres(t)
	t.Parallel()
	f := &failover{Site: connectedSite(t)}
	p := &partner{t: t, token: f.command().Run("token", "add", "Keystone", "--scopes", string(apitoken.WriteUnits))}
	for _, unit := range f.PMS.Units() {
		f.Must(f.PMS.EditUnit(unit.Name, func(u *fake.Unit) { u.Balance = owed }))
	}
	f.Must(f.PMS.EditUnit("A7", func(u *fake.Unit) { u.PaidThrough = civil.Of(time.Now(), time.UTC).AddDays(-9) }))

	// The first server takes the sweep, because it is alone.
	sweeping, answer := stall(f.Site)
	sweep, err := f.Sync.SyncNow(t.Context(), f.Admin, f.Place.ULID)
	f.Must(err)
	p.servers[0] = f.command().Serve()
	binary.Eventually(t, "the first server is reading the PMS", sweeping)
	p.servers[1] = f.command().Serve()

	f.partner, f.sweep, f.answer, f.stop = p, sweep, answer, p.race()
	t.Cleanup(func() { f.stop() })
	binary.Eventually(t, "both servers have taken writes", func() bool {
		return t.Failed() || min(p.acknowledged[0].Load(), p.acknowledged[1].Load()) >= 10*writers
	})
	return f
}

func (f *failover) command() *binary.Install {
	return binary.New(f.T, "HASP_DATABASE="+f.Config.Database, "HASP_SECRET_KEY="+storetest.SecretKey, "HASP_ALLOW_PRIVATE_PMS=true")
}

func (f *failover) status() domain.RunStatus {
	return pmssynctest.Read(f.Site, func(tx *store.Tx) (domain.SyncRun, error) { return tx.SyncRunByID(f.sweep.ID) }).Status
}

// expectSweep checks how the sweep stands, and how many units have its facts.
func (f *failover) expectSweep(status domain.RunStatus, changed int) {
	f.T.Helper()
	units := pmssynctest.Read(f.Site, func(tx *store.Tx) ([]domain.Unit, error) { return tx.UnitsAt(f.Place.ID) })
	units = slices.DeleteFunc(units, func(u domain.Unit) bool { return u.Source.Type != domain.Pull || !u.Balance.Equal(owed) })
	if got := f.status(); got != status || len(units) != changed {
		f.T.Fatalf("the sweep is %s and has changed %d units, want %s and %d", got, len(units), status, changed)
	}
}

// expectNothingLost waits for the second server to finish the sweep.
func (f *failover) expectNothingLost() {
	binary.Eventually(f.T, "the other server ends the sweep", func() bool {
		return f.T.Failed() || f.status() != domain.RunRunning && f.partner.unanswered.Load() > 0
	})
	written := f.stop()
	f.expectSweep(domain.RunSucceeded, pmsUnits)
	if outcome := f.Unit("A7").Decision.Outcome; outcome != access.Delinquent {
		f.T.Errorf("the unit that fell behind is %s", outcome)
	}
	for unit, writes := range written {
		expectWrites(f.Site, f.Unit(fmt.Sprint("P", unit)), writes)
	}
	if said, want := f.command().Run("check"), fmt.Sprint(pmsUnits+writers, " units"); !strings.Contains(said, want) {
		f.T.Errorf("hasp check did not check %s: %s", want, said)
	}
	f.partner.servers[1].Stop()
}

func TestAServerKilledWhileItsSweepFetchesLosesNothing(t *testing.T) {
	f := beginFailover(t)
	f.expectSweep(domain.RunRunning, 0)
	f.partner.servers[0].Kill()
	f.expectNothingLost()
}

func TestAServerKilledWhileItsSweepWritesLosesNothing(t *testing.T) {
	f := beginFailover(t)
	// A sweep records its result after its units and history, in the same transaction.
	obstacle := storetest.Obstruct(t, f.Config.Database, fmt.Sprintf("SELECT FROM pms_sync_runs WHERE id = %d FOR NO KEY UPDATE", f.sweep.ID))
	f.answer()
	binary.Eventually(t, "the sweep has written its history", func() bool { return obstacle.ReachedAfterWriting("unit_history") })
	resumed, answer := stall(f.Site)
	f.partner.servers[0].Kill()
	obstacle.Clear()

	// To begin again the other server must lock the location, so the dead one's transaction has ended.
	binary.Eventually(t, "the other server is reading the PMS", resumed)
	f.expectSweep(domain.RunRunning, 0)
	f.command().Run("check")
	answer()
	f.expectNothingLost()
}

// expectWrites checks that a unit's history holds each of its writes, once and in order.
func expectWrites(site *pmssynctest.Site, unit domain.Unit, writes int) {
	history := pmssynctest.Read(site, func(tx *store.Tx) ([]domain.HistoryEntry, error) {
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
