package gates

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"hasp/e2e/binary"
	"hasp/e2e/harness"
	"hasp/internal/app"
	"hasp/internal/deliver/gate/fake"
	"hasp/internal/deliver/gate/seam/seamfake"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
	"hasp/internal/manage/hardware"
	"hasp/internal/store"
	"hasp/internal/store/storetest"
)

func eachInstalled(t *testing.T, test func(*site)) {
	t.Parallel()
	for _, v := range vendors {
		t.Run(v.name, func(t *testing.T) { test(newSite(t).install(v)) })
	}
}

func TestThePreviewAdoptsCodesSaysWhoIsShutOutAndChangesNothing(t *testing.T) {
	eachInstalled(t, func(s *site) {
		const gilCode = "26480913"
		generated := s.unitPage("A3").Follow("Move in").Submit("Move in", "first_name", "Gil", "phone", "202-555-0149").Within("#gate-code").Words()
		s.gate.Edit(func(g *fake.State) {
			g.Add(fake.Entry{Name: "Fenn A2", Unit: "A2", Code: boCode, Tenant: true})
			g.Add(fake.Entry{Name: "Gil A3", Unit: "A3", Code: gilCode, Tenant: true})
		})
		settings := s.settings()
		stale := s.preview(settings).Lacks("would stop working")
		s.lockOut("A2")
		preview := stale.Submit("Connect").Expect(http.StatusConflict).Says("nothing was connected", "Does a PMS drive this gate").Lacks(adaCode, gilCode, fireCode)
		preview.Within("#shut-out").Says("Bo Fenn").Lacks("Ada")
		preview.Within("#adopted").Says("Ada Quill", "Gil", "Becomes their code")
		preview.Within("#foreign").Says("Fire service")
		s.holds(adaCode, boCode, gilCode)

		preview.Submit("Connect")
		s.holds(adaCode, gilCode)
		s.unitPage("A3").Within("#gate").Says("adopted").Submit("Show").Says(gilCode).Lacks(generated)
		if s.writes() != 1 {
			s.T.Errorf("shutting one tenant out took %d writes", s.writes())
		}
	})
}

func TestAWatcherReportsDifferencesAndSendsNothing(t *testing.T) {
	eachInstalled(t, func(s *site) {
		s.preview(s.settings()).Submit("Watch only").Says("Watching only")
		s.lockOut("A1")
		s.holds(adaCode)
		s.page().Within("#differences").Says("What Hasp would change", "Ada Quill", "Bo Fenn")
		s.unitPage("A1").Says("Denied, but the gate still has their code").Lacks("being taken off")

		s.gate.Edit(func(g *fake.State) { g.Add(fake.Entry{Name: "Fenn", Unit: "A2", Code: boCode, Tenant: true}) }) // as a PMS would
		s.Advance(5 * time.Minute)
		s.holds(adaCode, boCode)
		s.page().Within("#differences").Says("Ada Quill").Lacks("Bo Fenn")
		s.admin.Get("/attention").Says("Main gate is out of step")
		if s.writes() != 0 {
			s.T.Fatalf("a watcher made %d writes", s.writes())
		}

		preview := s.page().Follow("Settings").Submit("Test and preview")
		preview.Within("#shut-out").Says("Ada Quill")
		preview.Submit("Connect")
		s.holds(boCode)
	})
}

func TestDisconnectingLeavesTheGateAsItIs(t *testing.T) {
	eachVendor(t, func(s *site) {
		s.lockOut("A2")
		s.page().Follow("Change link").Submit("Continue", "link", "hand")
		s.holds(adaCode, boCode)
		s.page().Within("#differences").Says("Remove", "Bo Fenn").Lacks("Ada Quill")
	})
}

func TestOneGateIsNotConnectedTwice(t *testing.T) {
	eachInstalled(t, func(s *site) {
		settings := s.settings()
		s.preview(settings).Submit("Connect")
		s.open("Quay")
		s.preview(settings).Expect(http.StatusUnprocessableEntity).Says("The keypad of Main gate is connected to this already")
	})
}

func TestAHangingGateBlocksNoChangeAndDelaysNoOtherGate(t *testing.T) {
	s := newSite(t, func(c *app.Config) { c.Gates.Client.Timeout = time.Hour }).connect(viaSeam)
	other := *s
	other.open("Quay")
	other.connect(viaSeam)
	s.StartWorkers()
	s.startRent("A2")
	s.Advance(12 * time.Hour)
	s.await(adaCode)
	other.await(adaCode)

	// The reply is kept back until the end, so whatever finishes meanwhile did not wait for it.
	reached, reach := context.WithCancel(t.Context())
	released, release := context.WithCancel(t.Context())
	s.gate.OnWrite(func() {
		reach()
		<-released.Done()
	})
	s.lockOut("A1")
	binary.Eventually(t, "the gate is called", func() bool { return reached.Err() != nil })
	s.unitPage("A2").Follow("Record payment").Submit("Record payment", "amount", "160").Says("is now permitted", "the gate has not heard yet")
	s.letBack("A1")
	other.lockOut("A1")
	binary.Eventually(t, "the other gate obeys", func() bool { return other.opensFor() })

	release()
	binary.Eventually(t, "the first gate catches up", func() bool {
		s.Clock.Advance(time.Second)
		return s.opensFor(adaCode, boCode)
	})
}

func TestAGateThatNeverAnswersIsSaidNotTo(t *testing.T) {
	eachVendor(t, func(s *site) {
		s.Config.Gates.Client.Timeout = 20 * time.Millisecond
		s.Restart()
		s.gate.Fail(fake.Hang, 0)
		s.lockOut("A2")
		s.reconcile()
		s.page().Says("Retrying", "did not answer in time")

		s.Config.Gates.Client.Timeout = 0
		s.Restart()
		s.gate.Fail(0, 0)
		s.holds(adaCode)
	})
}

func TestSeamsLimitHoldsAcrossServersAndAWaitingTenantGoesFirst(t *testing.T) {
	s := newSite(t)
	codes := s.addTenants(24)
	s.lockOut("A2")
	s.connect(viaSeam)
	servers := []*harness.Site{s.Site}
	if storetest.OnPostgres() {
		servers = append(servers, s.Beside())
	}
	all := func() {
		for _, server := range servers {
			s.Must(server.Gates.Reconcile(t.Context(), s.keypad.ID))
		}
	}
	all()
	s.Restart()
	all()
	s.expect(append([]string{adaCode}, codes[:8]...)...)
	s.page().Says("of 25", "waiting")

	s.letBack("A2")
	all()
	s.expect(append([]string{adaCode, boCode}, codes[:8]...)...)
	s.holds(append(codes, adaCode, boCode)...)
	calls := read(s, func(tx *store.Tx) ([]domain.Call, error) { return tx.LatestCalls(s.keypad.CallLog(), domain.Page{}) })
	if slices.ContainsFunc(calls, func(c domain.Call) bool { return c.Status == http.StatusTooManyRequests }) {
		t.Error("Seam had to refuse a call")
	}
}

func TestAllCallsToOneGateArePacedAcrossServers(t *testing.T) {
	storetest.NeedPostgres(t)
	var waited sync.Map
	s := newSite(t, func(c *app.Config) {
		c.Gates.Drivers[0].Limit.PerMinute = 60 // of which 10 may come at once
		c.Gates.Client.Wait = func(_ context.Context, d time.Duration) error {
			waited.Store(d, true)
			return nil
		}
	}).connect(viaSeam)
	s.holds(adaCode, boCode)
	waited.Clear()
	for _, server := range slices.Repeat([]*harness.Site{s.Site, s.Beside()}, 6) {
		s.Must(s.Gates.CheckNow(t.Context(), s.owner, s.keypad.ULID))
		s.Must(server.Gates.Reconcile(t.Context(), s.keypad.ID))
	}
	for range waited.Range {
		return
	}
	t.Error("each server spent an allowance of its own")
}

func TestAChangeAtOpenTechReadsNoMoreAtALargerSite(t *testing.T) {
	s := newSite(t).connect(viaOpenTech)
	sent := func() (bytes int) {
		s.page().Submit("Check now")
		s.reconcile()
		s.gate.Edit(func(g *fake.State) { g.Sent = 0 })
		for _, change := range []func(){
			func() { s.lockOut("A2") }, func() { s.letBack("A2") }, func() { s.post("A2", "/move-out") }, func() { s.post("A2", "/move-out/undo") },
		} {
			change()
			s.reconcile()
			s.Advance(2 * time.Minute)
		}
		s.gate.Edit(func(g *fake.State) { bytes = g.Sent })
		return bytes
	}
	small := sent()
	codes := s.addTenants(20)
	s.holds(append(codes, adaCode, boCode)...)
	if large := sent(); large > small*11/10 {
		t.Errorf("four changes read %d bytes among 3 codes, and %d among 23", small, large)
	}
	s.holds(append(codes, adaCode, boCode)...)
}

func TestAVisitorWhoIsMovedInOpenTechsConsoleIsStillShutOut(t *testing.T) {
	s := newSite(t).connect(viaOpenTech)
	s.holds(adaCode, boCode)
	s.gate.Edit(func(g *fake.State) { g.Find(withCode(boCode)).Unit = "Z9" })
	s.lockOut("A2")
	s.holds(adaCode)
}

func TestSeamsRulesAndFaultsAreExplained(t *testing.T) {
	s := newSite(t).connect(vendor{link: "seam", newFake: func(now func() time.Time) *fake.Gate { return seamfake.New(now, "no_zeros") }})
	s.holds(adaCode)
	s.page().Says("Bo Fenn", "takes no code with 0 in it")
	s.setCode("A2", "5930248").Rejects("code", "no code with 0")
	code := s.setCode("A2", "").Within("#gate-code").Words()
	s.reconcile()
	s.gate.Edit(func(g *fake.State) { g.Find(withCode(code)).Fault = "device_offline" })
	s.holds(adaCode)
	s.unitPage("A2").Says("the gate has not heard yet", "The keypad is offline").Lacks(code)
	s.gate.Edit(func(g *fake.State) { g.Find(withCode(code)).Fault = "" })
	s.holds(adaCode, code)
	s.page().Says("In step")
}

func TestSeamsBannedKeysAreKeptOutOfCodes(t *testing.T) {
	s := newSite(t).connect(vendor{link: "seam", newFake: func(now func() time.Time) *fake.Gate { return seamfake.New(now, "cannot_contain_0789", "no_zeros") }})
	s.setCode("A2", "135724").Rejects("code", "no code with 0 or 7 or 8 or 9")
	if code := s.setCode("A2", "").Within("#gate-code").Words(); strings.ContainsAny(code, "0789") {
		t.Errorf("generated %s", code)
	}
}

// Seam lists such a code apart, and calls it set until it has gone.
func TestACodeThatWasEnteredAtSeamsKeypadIsTakenOffAndPutBack(t *testing.T) {
	s := newSite(t).connect(viaSeam)
	s.holds(adaCode, boCode)
	s.lockOut("A1")
	before := s.writes()
	s.reconcile()
	s.expect(boCode)
	s.unitPage("A1").Says("Denied, but the gate still has their code")

	s.letBack("A1")
	s.unitPage("A1").Says("the gate has not heard yet")
	s.Restart()
	if s.holds(adaCode, boCode); s.writes() != before+2 {
		t.Errorf("a removal and an addition took %d writes", s.writes()-before)
	}
}

func TestOpeningsJoinTheAccessLogOnceAndOutlastAnOutage(t *testing.T) {
	s := newSite(t).connect(viaSeam)
	s.post("A1", "/passes", "kind", "guest", "name", "Cy Quill", "code", "60413599")
	s.holds(adaCode, boCode, "60413599")
	for _, code := range []string{adaCode, "60413599", "00001111"} {
		s.Advance(time.Second)
		s.gate.Press(code)
	}
	s.gate.Fail(fake.Outage, 0)
	for range 5 {
		s.holds(adaCode, boCode, "60413599")
	}
	s.page().Says("Retrying")

	s.gate.Fail(0, 0)
	s.holds(adaCode, boCode, "60413599")
	s.holds(adaCode, boCode, "60413599")
	logs := s.api("read:logs").Get("/access-logs").Is(200, "data.#.key", `["entry_point.open_blocked","entry_point.open_successful","entry_point.open_successful"]`)
	s.expectNoneInTheClear("the access log", string(logs.Body), "60413599", "00001111")
	s.admin.Get("/tenants/" + s.tenant("A1").ULID).Within("#openings").Says("Main gate")
	s.admin.Get("/activity").Follow("Openings").Says("Ada Quill", "Cy Quill")
}

func TestAConnectedKeypadCannotBeRemoved(t *testing.T) {
	s := newSite(t).connect(viaSeam)
	without := hardware.EntryPointDetails{Name: "Main gate", Type: domain.Gate, Serial: "G-7"}
	if _, err := s.Hardware.Do(t.Context(), s.owner, s.at.ULID, s.Hardware.SaveEntryPoint(s.keypad.ULID, without, ""), fact.Value[string]{}); err == nil {
		t.Fatal("its lockouts would have stopped without a word")
	}
	s.holds(adaCode, boCode)
}
