package gates

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	"hasp/e2e/binary"
	"hasp/e2e/harness"
	"hasp/internal/app"
	"hasp/internal/deliver/gate/fake"
	"hasp/internal/domain"
	"hasp/internal/store"
	"hasp/internal/store/storetest"
)

var sequences = flag.Uint64("sequences", 1, "how many random sequences to run against each fake")

// wanted works out from the units and passes, and not from the reconciler's records, which codes should open the gate.
func (s *site) wanted() []string {
	return read(s, func(tx *store.Tx) (codes []string, err error) {
		units, err := tx.UnitsAt(s.at.ID)
		s.Must(err)
		passes, err := tx.OpenPasses(s.at.ID, nil)
		s.Must(err)
		holders := map[domain.Holder]bool{}
		for _, u := range units {
			if u.OpensForTenant() {
				holders[domain.Holder{TenantID: u.TenantID}] = true
			}
			for _, p := range passes {
				if p.UnitID == u.ID && p.StatusAt(tx.Now, []domain.Unit{u}) == domain.PassActive {
					holders[domain.Holder{PassID: p.ID}] = true
				}
			}
		}
		for h := range holders {
			code, err := tx.CodeOf(h)
			s.Must(err)
			codes = append(codes, code.Code.Digits())
		}
		return codes, nil
	})
}

// changeSomething does what staff might to one unit. It may be refused, but must not fail.
func (s *site) changeSomething(random *rand.Rand, staff *harness.Client) {
	s.T.Helper()
	name := fmt.Sprint("A", 1+random.IntN(3))
	u, path := s.unit(name), s.unitPath(name)
	until := s.DB.Now().Add(time.Duration(10+random.IntN(30)) * time.Minute).In(s.at.Policy.Zone).Format("2006-01-02 15:04")
	choices := [][]string{{path + "/move-in", "first_name", fmt.Sprint("Gil ", 'a'+random.IntN(26)), "phone", fmt.Sprintf("202-555-01%02d", random.IntN(100))}, {path + "/move-out/undo"}}
	if u.TenantID != 0 {
		choices = [][]string{
			{path + "/override", "kind", "lockout", "note", "By chance"}, {path + "/override", "kind", "exempt", "note", "By chance"},
			{path + "/passes", "kind", "guest", "name", "Flo Reed", "until", until}, {path + "/move-out"}, {path + "/auction"},
			{path + "/transfer", "to", fmt.Sprint("A", 1+random.IntN(3))}, {"/tenants/" + s.tenant(name).ULID + "/code"},
		}
	}
	if u.Auction {
		choices = [][]string{{path + "/passes", "kind", "buyer", "name", "Dee Marsh"}, {path + "/emptied"}, {path + "/auction/clear"}}
	} else if u.Override.Kind != "" {
		choices = append(choices, []string{path + "/override/remove"}, []string{path + "/override/remove"})
	}
	for _, p := range read(s, func(tx *store.Tx) ([]domain.Pass, error) { return tx.OpenPasses(s.at.ID, []domain.UnitID{u.ID}) }) {
		choices = append(choices, []string{"/passes/" + p.ULID + "/revoke"})
	}
	choice := choices[random.IntN(len(choices))]
	reply := staff.NoRedirects().Post(choice[0], choice[1:]...)
	if !slices.Contains([]int{http.StatusOK, http.StatusSeeOther, http.StatusConflict, http.StatusUnprocessableEntity}, reply.Status) || reply.Header.Get("Location") == "/login" {
		s.T.Fatalf("%v answered %d: %s", choice, reply.Status, reply.Words())
	}
}

// expectExactlyWanted also looks for entries that are left over but do not work, and for the one that was never ours.
func (s *site) expectExactlyWanted() {
	s.T.Helper()
	s.expect(s.wanted()...)
	live := read(s, func(tx *store.Tx) ([]domain.GateCode, error) { return tx.CodesAt(s.at.ID) })
	units := read(s, func(tx *store.Tx) ([]domain.Unit, error) { return tx.UnitsAt(s.at.ID) })
	s.gate.Edit(func(g *fake.State) {
		for _, e := range g.Entries {
			parked := e.Suspended && slices.ContainsFunc(units, func(u domain.Unit) bool { return u.Name == e.Unit && u.TenantID != 0 })
			if !e.Leaving && !parked && e.Code != fireCode && !slices.ContainsFunc(live, func(c domain.GateCode) bool { return c.Code.Digits() == e.Code }) {
				s.T.Errorf("%+v is left over", *e)
			}
		}
	})
}

// A kill here ends the round's context between the gate's write and Hasp's record of it, which is the worst moment.
func TestTheGateEndsUpRightAfterRandomChangesKillsAndFailures(t *testing.T) {
	t.Parallel()
	for _, v := range append(vendors, viaSparseOpenTech) {
		for seed := range *sequences {
			t.Run(fmt.Sprint(v.name, " ", seed), func(t *testing.T) {
				s, random := newSite(t).connect(v), rand.New(rand.NewPCG(seed, 16))
				servers := []*harness.Site{s.Site}
				if storetest.OnPostgres() {
					servers = append(servers, s.Beside())
				}
				for step := 1; step <= 90; step++ {
					server := servers[random.IntN(len(servers))]
					s.changeSomething(random, s.admin.On(server))
					ctx, kill := context.WithCancel(t.Context())
					switch random.IntN(8) {
					case 0, 1:
						s.gate.Fail([]fake.Fault{fake.LoseReply, fake.LoseReply, fake.Outage, fake.Throttle, fake.Nonsense, fake.Reject}[random.IntN(6)], 1+random.IntN(2))
					case 2, 3:
						s.gate.OnWrite(kill)
					case 4:
						s.gate.Edit(func(g *fake.State) {
							gone := g.Entries[random.IntN(len(g.Entries))]
							g.Remove(func(e *fake.Entry) bool { return e == gone && e.Code != fireCode })
						})
					}
					if err := server.Gates.Reconcile(ctx, s.keypad.ID); ctx.Err() == nil {
						s.Must(err)
					} else if random.IntN(3) == 0 {
						server.Restart()
					}
					kill()
					s.gate.OnWrite(nil)
					s.Advance(time.Duration(random.IntN(40)) * time.Second)

					if step%30 == 0 {
						s.gate.Fail(0, 0)
						s.Advance(time.Hour)
						s.holds(s.wanted()...)
						s.expectExactlyWanted()
						s.page().Says("In step")
					}
				}
			})
		}
	}
}

// On PostgreSQL two servers run side by side.
func TestTheGateEndsUpRightThoughRealServersAreKilled(t *testing.T) {
	t.Parallel()
	// Seam takes only ten codes a minute, and here a minute is real.
	for v, changes := range map[*vendor]int{&viaSeam: 4, &viaOpenTech: 10} {
		t.Run(v.name, func(t *testing.T) {
			s, random := newSite(t, func(c *app.Config) { c.Clock = time.Now }).connect(*v), rand.New(rand.NewPCG(3, 16))
			command := &binary.Install{T: t, Dir: s.Config.DataDir, Env: []string{"HASP_ALLOW_PRIVATE_GATES=true", "HASP_DATABASE=" + s.Config.Database}}
			servers := []*binary.Server{command.Serve()}
			if storetest.OnPostgres() {
				servers = append(servers, command.Serve())
			}
			said, nudge := "", func() { s.Must(s.Gates.CheckNow(t.Context(), s.owner, s.keypad.ULID)) } // in place of waiting out a backoff
			staff := func() *harness.Client {
				return s.admin.On(&harness.Site{Install: s.Install, URL: servers[random.IntN(len(servers))].URL})
			}

			for _, fault := range []fake.Fault{fake.Outage, fake.LoseReply} {
				s.gate.Fail(fault, 1)
				for range changes {
					s.changeSomething(random, staff())
				}
				reached, reach := context.WithCancel(t.Context())
				var held sync.WaitGroup
				held.Add(1)
				release := sync.OnceFunc(held.Done)
				t.Cleanup(release)
				s.gate.OnWrite(func() {
					reach()
					held.Wait()
				})
				staff().Post(s.passesPath()+"/new", "name", "Rue Roofing", "until", "2099-01-01 09:00", "zones", s.defaultZone()).Says("has a pass")
				binary.Eventually(t, "a server is waiting for the gate's reply", func() bool {
					if s.status().Failures > 0 {
						nudge()
					}
					return reached.Err() != nil
				})
				for i, server := range servers { // since either may have the job
					server.Kill()
					said += server.Output()
					servers[i] = command.Serve()
				}
				s.gate.OnWrite(nil)
				release()
				staff().Get(s.passesPath()).Within(`[data-pass]:contains("Rue Roofing")`).Submit("Revoke")
			}

			s.gate.Fail(0, 0)
			binary.Eventually(t, "the gate is in step", func() bool {
				status := s.status()
				if status.Failures > 0 {
					nudge()
				}
				return status.Waiting == 0 && s.opensFor(s.wanted()...)
			})
			s.expectExactlyWanted()
			for _, server := range servers {
				server.Stop()
				said += server.Output()
			}
			s.expectNoneInTheClear("the servers' logs", said, slices.DeleteFunc(s.wanted(), func(code string) bool { return len(code) < 8 })...)
		})
	}
}

func (s *site) defaultZone() string {
	return read(s, func(tx *store.Tx) ([]domain.Zone, error) { return tx.Zones(s.at.ID) })[0].ULID
}
