package e2e

import (
	"math/rand/v2"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"hasp/e2e/harness"
	"hasp/internal/app"
	"hasp/internal/base/outbound"
	"hasp/internal/deliver/gate"
	"hasp/internal/deliver/gate/fake"
	"hasp/internal/deliver/gate/opentech"
	"hasp/internal/deliver/gate/opentech/opentechfake"
	"hasp/internal/deliver/gate/seam"
	"hasp/internal/deliver/gate/seam/seamfake"
	"hasp/internal/deliver/gatesync"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/manage/location"
	"hasp/internal/source/spreadsheet/importer"
	"hasp/internal/store"
)

const adaCode, boCode, fireCode = "48291377", "59302488", "91191144"

// gated is a site with two imported tenants, of whom Bo is late from midnight, and a gate that is connected.
type gated struct {
	*harness.Site
	gate   *fake.Gate
	admin  *harness.Client
	at     domain.Location
	keypad domain.Keypad
}

// eachGate runs a test against each driver and its fake.
func eachGate(t *testing.T, test func(*gated)) {
	for link, newFake := range map[string]func(func() time.Time) *fake.Gate{
		"seam": func(now func() time.Time) *fake.Gate { return seamfake.New(now) }, "opentech": opentechfake.New,
	} {
		t.Run(link, func(t *testing.T) {
			g := &gated{Site: harness.Start(t, func(c *app.Config) {
				c.Gates = gatesync.Config{Drivers: []*gate.Driver{seam.Driver(), opentech.Driver()}, Client: outbound.Options{AllowPrivate: true}}
			})}
			g.Clock.Set(time.Date(2027, time.March, 12, 18, 0, 0, 0, time.UTC)) // the Friday before the clocks go forward
			company := g.Company("Harbor Storage")
			owner := permission.CommandLine(company.ID)
			var err error
			g.at, err = g.Locations.AddLocation(t.Context(), owner, location.NewLocation{
				Details: location.Details{Name: "Wharf"}, Keypad: "Main gate", Policy: location.PolicyText{"timezone": "America/Chicago"},
			})
			g.Must(err)
			roll := "Unit,Tenant,Balance,Paid Through,Gate Code\nA1,Ada Quill,0,2027-12-31," + adaCode + "\nA2,Bo Fenn,80,2027-03-12," + boCode + "\n"
			_, err = g.Imports.Upload(t.Context(), owner, g.at, "roll.csv", []byte(roll))
			g.Must(err)
			_, err = g.Imports.Import(t.Context(), owner, importer.Request{Location: g.at, FileName: "roll.csv", Content: []byte(roll)}, importer.Confirmation{})
			g.Must(err)
			keypads, err := g.Gates.Statuses(t.Context(), owner, g.at)
			g.Must(err)
			g.keypad, g.gate, g.admin = keypads[0].Keypad, newFake(g.Clock.Now), g.As(company, permission.Admin)
			g.gate.Edit(func(s *fake.State) {
				s.Add(fake.Entry{Name: "Fire service", Unit: "FIRE", Code: fireCode, Console: true})
				s.Add(fake.Entry{Name: "Quill A1", Unit: "A1", Code: adaCode, Tenant: true})
			})
			server := httptest.NewServer(g.gate)
			t.Cleanup(server.Close)
			var fields []string
			for name, value := range g.gate.Settings(server.URL) {
				fields = append(fields, name, value)
			}
			g.page().Says("To do at the keypad", "Bo Fenn").Lacks(boCode).Submit("Show codes").Says(boCode)
			preview := g.admin.Get("/keypads/"+g.keypad.ULID+"/connect?link="+link).Submit("Test and preview", fields...).Says("Ada Quill", "Fire service")
			g.holds(adaCode)
			preview.Submit("Connect").Says("Connected")
			g.holds(adaCode, boCode)
			test(g)
		})
	}
}

func (g *gated) page() *harness.Page { return g.admin.Get("/keypads/" + g.keypad.ULID) }

func (g *gated) unit(name string) domain.Unit {
	units, err := store.Reading(g.T.Context(), g.DB, func(tx *store.Tx) ([]domain.Unit, error) { return tx.UnitsNamed(g.at.ID, name) })
	g.Must(err)
	return units[0]
}

func (g *gated) post(unit, action string, fields ...string) {
	g.T.Helper()
	g.admin.NoRedirects().Post("/units/"+g.unit(unit).ULID+action, fields...).Expect(303)
}

func (g *gated) setCode(unit, code string) *harness.Page {
	return g.admin.Get("/units/"+g.unit(unit).ULID).Within("#gate").Follow("Change").Submit("Save", "code", code)
}

func (g *gated) reconcile() { g.Must(g.Gates.Reconcile(g.T.Context(), g.keypad.ID)) }

// holds checks that exactly these codes and the fire service's work, once the reconciler has had some time.
func (g *gated) holds(codes ...string) {
	g.T.Helper()
	for range 4 {
		g.reconcile()
		g.Advance(70 * time.Second)
	}
	if got, want := g.gate.Working(), slices.Sorted(slices.Values(append(codes, fireCode))); !slices.Equal(got, want) {
		g.T.Fatalf("the gate opens for %v, want %v: %s", got, want, g.page().Words())
	}
}

func TestGateFollowsALockoutAndAPaymentAndKeepsNoCodeInTheClear(t *testing.T) {
	eachGate(t, func(g *gated) {
		const guest = "60413599"
		g.post("A2", "/passes", "kind", "guest", "name", "Cy Fenn", "code", guest)
		g.holds(adaCode, boCode, guest)
		g.Advance(12 * time.Hour)
		g.admin.Get("/units/" + g.unit("A2").ULID).Says("Denied, but the gate still has their code").Lacks(boCode)
		g.holds(adaCode)
		g.post("A2", "/facts", "balance_due", "0")
		g.holds(adaCode, boCode, guest)

		seen := g.admin.Get("/activity").Body + g.admin.Get("/keypads/"+g.keypad.ULID+"/calls").Says("HTTP 200").Body
		files, _ := filepath.Glob(filepath.Join(g.Config.DataDir, store.FileName+"*"))
		for _, file := range files {
			content, err := os.ReadFile(file)
			g.Must(err)
			seen += string(content)
		}
		for _, secret := range []string{adaCode, boCode, guest, fireCode, fake.Secret} {
			if strings.Contains(seen, secret) {
				g.T.Errorf("%s is in the clear", secret)
			}
		}
	})
}

func TestGateAdmitsABuyerAndAWeekendPassKeepsItsTimes(t *testing.T) {
	eachGate(t, func(g *gated) {
		const buyer, weekend = "71524600", "82635711"
		g.post("A2", "/auction")
		g.post("A2", "/passes", "kind", "buyer", "name", "Dee Marsh", "code", buyer)
		g.post("A1", "/passes", "kind", "guest", "name", "Eli Quill", "code", weekend, "from", "2027-03-13 09:00", "until", "2027-03-14 09:00")
		g.post("A2", "/sale", "sale_date", "2027-03-20")
		g.admin.Get("/units?state=auction&sort=sale_date").Within(".sale-date").Says("20")
		g.holds(adaCode, buyer)
		g.post("A2", "/emptied")
		g.Clock.Set(time.Date(2027, time.March, 13, 14, 55, 0, 0, time.UTC))
		g.holds(adaCode)
		g.Restart()
		g.holds(adaCode, weekend)
		g.Clock.Set(time.Date(2027, time.March, 14, 13, 55, 0, 0, time.UTC))
		g.holds(adaCode, weekend)
		g.holds(adaCode)
	})
}

func TestGateDriversKeepTheContract(t *testing.T) {
	eachGate(t, func(g *gated) {
		g.setCode("A1", boCode).Rejects("code", "Somebody else")
		g.setCode("A1", "13572468").Says("13572468")
		g.holds("13572468", boCode)
		for fault, words := range map[fake.Fault]string{fake.LoseReply: "broke", fake.Throttle: "429", fake.Reject: "credentials", fake.Nonsense: "not the JSON"} {
			g.post("A2", "/override", "kind", "lockout", "note", "Fuel cans")
			g.holds("13572468")
			g.gate.Fail(fault, 0)
			g.post("A2", "/override/remove")
			g.reconcile()
			g.page().Says(words)
			g.admin.Get("/attention").Says("Main gate")
			g.gate.Fail(0, 0)
			g.holds("13572468", boCode)
		}
		g.gate.Edit(func(s *fake.State) { s.Remove(func(e *fake.Entry) bool { return e.Code == boCode }) })
		g.Advance(time.Hour)
		g.holds("13572468", boCode)
		g.page().Says("In step", "Changed at the gate")
		g.post("A2", "/move-out")
		g.holds("13572468")
		g.setCode("A1", boCode).Rejects("code", "90 days")
	})
}

func TestGateEndsUpRightAfterRandomChangesAndFailures(t *testing.T) {
	eachGate(t, func(g *gated) {
		random := rand.New(rand.NewPCG(1, 2))
		for range 40 {
			switch unit := []string{"A1", "A2"}[random.IntN(2)]; random.IntN(6) {
			case 0, 1:
				g.post(unit, "/override", "kind", []string{"lockout", "exempt"}[random.IntN(2)], "note", "By chance")
			case 2:
				g.setCode(unit, "")
			case 3:
				g.post(unit, "/passes", "kind", "guest", "name", "Flo Reed")
			case 4:
				g.gate.Fail([]fake.Fault{fake.LoseReply, fake.Outage, fake.Throttle, fake.Nonsense}[random.IntN(4)], 1+random.IntN(2))
			default:
				g.Restart()
			}
			g.reconcile()
			g.Advance(time.Duration(random.IntN(20)) * time.Second)
		}
		g.gate.Fail(0, 0)
		g.Advance(time.Hour)
		wanted, err := g.Gates.Collect(g.T.Context(), g.at.Scope(), g.keypad.ULID)
		g.Must(err)
		var codes []string
		for _, w := range wanted {
			codes = append(codes, w.Code.Digits())
		}
		g.holds(codes...)
		g.page().Says("In step")
	})
}
