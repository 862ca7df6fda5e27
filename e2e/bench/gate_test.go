package bench

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"hasp/internal/app"
	"hasp/internal/base/outbound"
	"hasp/internal/base/text"
	"hasp/internal/deliver/gate"
	"hasp/internal/deliver/gate/fake"
	"hasp/internal/deliver/gate/opentech"
	"hasp/internal/deliver/gate/opentech/opentechfake"
	"hasp/internal/deliver/gate/seam"
	"hasp/internal/deliver/gate/seam/seamfake"
	"hasp/internal/deliver/gatesync"
	"hasp/internal/domain"
	"hasp/internal/manage/location"
	"hasp/internal/ops/jobs/jobstest"
	"hasp/internal/source/spreadsheet/importer"
	"hasp/internal/store"
	"hasp/internal/store/storetest"
)

const payments = 300

type gateSystem struct {
	driver  *gate.Driver
	newFake func(now func() time.Time) *fake.Gate
}

var gateSystems = []gateSystem{
	{seam.Driver(), func(now func() time.Time) *fake.Gate { return seamfake.New(now) }},
	{opentech.Driver(), opentechfake.New},
}

// gatedSite is a location whose fake gate has every tenant's code. The first tenant is behind, and is billed here.
type gatedSite struct {
	*estate
	clock   *storetest.Clock
	debtor  string // the path of their unit
	paid    int
	written chan time.Time
}

func openGatedSite(b *testing.B, system gateSystem, codes int) *gatedSite {
	s := &gatedSite{clock: storetest.NewClock(), written: make(chan time.Time, 1)}
	s.estate = openEstate(b, "", 0, 0, func(c *app.Config) {
		c.Clock, c.Gates = s.clock.Now, gatesync.Config{Drivers: []*gate.Driver{system.driver}, Client: outbound.Options{AllowPrivate: true}}
	})
	ctx := b.Context()
	at, err := s.Locations.AddLocation(ctx, s.admin, location.NewLocation{Details: location.Details{Name: "Site 1"}, Keypad: "Main gate", Policy: location.PolicyText{"timezone": "UTC"}})
	must(b, err)
	var roll strings.Builder
	roll.WriteString("Unit,Tenant,Balance,Paid Through,Gate Code\n")
	keypad := system.newFake(s.clock.Now)
	keypad.Edit(func(g *fake.State) {
		for n := range codes {
			e := g.Add(fake.Entry{Name: spell(n) + " " + spell(n) + "son", Unit: fmt.Sprint("A", n), Code: fmt.Sprint(30570000 + n), Tenant: true})
			fmt.Fprintf(&roll, "%s,%s,0,2099-12-31,%s\n", e.Unit, e.Name, e.Code)
		}
	})
	_, err = s.Imports.Import(ctx, s.admin, importer.Request{Location: at, FileName: "roll.csv", Content: []byte(roll.String())}, importer.Confirmation{})
	must(b, err)
	s.debtor = "/units/" + read(s.estate, func(tx *store.Tx) ([]domain.Unit, error) { return tx.UnitsNamed(at.ID, "A0") })[0].ULID
	s.post(s.debtor+"/rent/start", url.Values{"rent": {"80"}, "period": {"monthly"}, "balance_due": {"80"}, "paid_through_date": {"2026-05-31"}, "inclusive": {"true"}}, http.StatusSeeOther)

	id := read(s.estate, func(tx *store.Tx) ([]domain.Keypad, error) { return tx.Keypads(at.ID) })[0].ULID
	must(b, s.Gates.Try(ctx, s.admin, id, system.driver, keypad.Settings(serve(b, keypad))))
	preview, err := s.Gates.Preview(ctx, s.admin, id)
	must(b, err)
	must(b, s.Gates.Connect(ctx, s.admin, id, gatesync.Choice{Digest: preview.Digest()}))
	must(b, s.Start(ctx))
	must(b, jobstest.Idle(ctx, s.DB))
	keypad.OnWrite(func() { s.written <- time.Now() })
	return s
}

// change times a form from its post, and so from before its commit, to the gate's write and to the end of all the work that follows.
func (s *gatedSite) change(path string, form url.Values) (toGate, whole time.Duration) {
	s.clock.Advance(4 * time.Second) // so a payment comes every 8, which is within Seam's limit
	must(s.b, s.Gates.Schedule(s.b.Context()))
	must(s.b, jobstest.Idle(s.b.Context(), s.DB))
	time.Sleep(10 * time.Millisecond) // for the queue's cooldown, which the clock did not skip
	began := time.Now()
	s.post(s.debtor+path, form, http.StatusSeeOther)
	select {
	case at := <-s.written:
		must(s.b, jobstest.Idle(s.b.Context(), s.DB))
		return at.Sub(began), time.Since(began)
	case <-time.After(time.Minute):
		s.b.Fatalf("%s never reached the gate", path)
		return 0, 0
	}
}

// pay times a payment that lets the tenant in, and then reverses it.
func (s *gatedSite) pay() (toGate, whole time.Duration) {
	toGate, whole = s.change("/payment", url.Values{"amount": {"80"}, "method": {"cash"}})
	s.paid++
	s.change(fmt.Sprintf("/ledger/%d/reverse", 2*s.paid), url.Values{"note": {"Returned"}})
	return toGate, whole
}

func BenchmarkPaymentToGate(b *testing.B) {
	for _, system := range gateSystems {
		s, waits := openGatedSite(b, system, unitsPerLocation), make([]time.Duration, payments)
		for n := range waits {
			waits[n], _ = s.pay()
		}
		p99 := percentile(waits, 99)
		report(fmt.Sprintf("Payment posted to the call that reaches %s, p99 of %d", system.driver.Name, payments), brief(p99), "under 250 ms", p99 < 250*time.Millisecond)
	}
}

func BenchmarkGateChangeAtScale(b *testing.B) {
	const few, many = 500, 5000
	for _, system := range gateSystems {
		sites, took := []*gatedSite{openGatedSite(b, system, few), openGatedSite(b, system, many)}, [2][]time.Duration{}
		for range payments / 3 {
			for i, s := range sites {
				_, whole := s.pay()
				took[i] = append(took[i], whole)
			}
		}
		work := fmt.Sprintf("A change sent to %s and read back, among %s codes against %d", system.driver.Name, text.Number(many), few)
		reportRatio(work, percentile(took[1], 50), percentile(took[0], 50), 1.5)
	}
}
