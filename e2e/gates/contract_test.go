package gates

import (
	"slices"
	"testing"
	"time"

	"hasp/internal/deliver/gate/fake"
)

// contract is what every driver must do. Each case starts with a gate that opens for Ada, Bo and the fire service.
var contract = map[string]func(*site){
	"add": func(s *site) {
		code := s.unitPage("A3").Follow("Move in").Submit("Move in", "first_name", "Gil", "phone", "202-555-0149").Within("#gate-code").Words()
		s.unitPage("A3").Says("the gate has not heard yet").Lacks(code)
		s.holds(adaCode, boCode, code)
		s.unitPage("A3").Lacks("has not heard").Within("#gate").Says("Works, as last read from the gate")
	},
	"change": func(s *site) {
		s.setCode("A1", "13572468")
		s.unitPage("A1").Says("The gate still has their old code")
		s.holds("13572468", boCode)
	},
	"suspend and restore": func(s *site) {
		s.lockOut("A2")
		s.unitPage("A2").Says("Denied, but the gate still has their code")
		s.holds(adaCode)
		s.unitPage("A2").Within("#gate").Says("Shut out, as last read from the gate")
		s.setCode("A2", "13572468")
		s.holds(adaCode)
		s.letBack("A2")
		s.admin.Get("/tenants/" + s.tenant("A2").ULID).Says("has not heard yet, so your code may not work")
		s.holds(adaCode, "13572468")
	},
	"move out": func(s *site) {
		s.lockOut("A2")
		s.holds(adaCode)
		s.post("A2", "/move-out")
		s.post("A1", "/move-out")
		s.holds()
		s.gate.Edit(func(g *fake.State) {
			if len(g.Entries) != 1 {
				s.T.Errorf("%d entries are left, want the fire service's", len(g.Entries))
			}
		})
		code := s.unitPage("A2").Follow("Move in").Submit("Move in", "first_name", "Gil", "phone", "202-555-0149").Within("#gate-code").Words()
		s.holds(code)
	},
	"a lost reply": func(s *site) {
		for _, step := range []struct {
			do   func()
			then []string
		}{
			{func() { s.post("A1", "/passes", "kind", "guest", "name", "Cy Quill", "code", "60413599") }, []string{adaCode, boCode, "60413599"}},
			{func() { s.setCode("A2", "13572468") }, []string{adaCode, "13572468", "60413599"}},
			{func() { s.lockOut("A2") }, []string{adaCode, "60413599"}},
			{func() { s.letBack("A2") }, []string{adaCode, "13572468", "60413599"}},
			{func() { s.post("A2", "/move-out") }, []string{adaCode, "60413599"}},
		} {
			before := s.writes()
			s.gate.Fail(fake.LoseReply, 1)
			step.do()
			s.reconcile()
			s.page().Says("broke before its reply")
			if s.holds(step.then...); s.writes() != before+1 {
				s.T.Errorf("one change took %d writes", s.writes()-before)
			}
		}
	},
	"a lost reply to a code that is then not wanted": func(s *site) {
		s.gate.Fail(fake.LoseReply, 1)
		s.post("A1", "/passes", "kind", "guest", "name", "Cy Quill", "code", "60413599")
		s.reconcile()
		s.expect(adaCode, boCode, "60413599")
		s.unitPage("A1").Submit("Revoke")
		s.holds(adaCode, boCode)
	},
	"a 429": func(s *site) {
		s.gate.Fail(fake.Throttle, 1)
		s.lockOut("A2")
		s.reconcile()
		s.page().Says("limiting calls (status 429)")
		s.Advance(fake.ThrottleWait - time.Second)
		s.reconcile()
		s.expect(adaCode, boCode)
		s.Advance(time.Second)
		s.reconcile()
		s.expect(adaCode)
	},
	"bad credentials": func(s *site) {
		s.gate.Fail(fake.Reject, 0)
		s.lockOut("A2")
		s.holds(adaCode, boCode)
		s.page().Says("Settings refused", "did not accept the credentials")
		s.admin.Get("/attention").Says("Main gate is not being told of changes")
		s.page().Follow("Settings").Submit("Test and preview").Says("did not accept the credentials")
		s.gate.Fail(0, 0)
		s.page().Submit("Check now")
		s.reconcile()
		s.expect(adaCode)
	},
	"nonsense": func(s *site) {
		s.gate.Fail(fake.Nonsense, 0)
		s.lockOut("A2")
		s.holds(adaCode, boCode)
		s.page().Says("not the JSON expected")
		s.unitPage("A2").Says("Denied, but the gate still has their code")
		s.gate.Fail(0, 0)
		s.holds(adaCode)
	},
	"an outage that outlasts the change": func(s *site) {
		s.gate.Fail(fake.Throttle, 1)
		s.lockOut("A2")
		s.reconcile()
		s.letBack("A2")
		s.holds(adaCode, boCode)
	},
	"drift at the gate": func(s *site) {
		s.post("A1", "/passes", "kind", "guest", "name", "Cy Quill", "code", "60413599")
		s.holds(adaCode, boCode, "60413599")
		s.gate.Edit(func(g *fake.State) {
			g.Remove(withCode(boCode))
			g.Find(withCode("60413599")).Code = "77001122"
		})
		s.Advance(time.Hour)
		s.holds(adaCode, boCode, "60413599")
		s.page().Says("Changed at the gate", "2 codes")
		s.admin.Get("/activity").Says("Found 2 codes changed at the keypad of Main gate")
	},
	"an entry that is not ours": func(s *site) {
		cleaner := fake.Entry{Name: "Cleaner", Unit: "A2", Code: "24681357", Console: true}
		s.gate.Edit(func(g *fake.State) { cleaner = *g.Add(cleaner) })
		s.Advance(time.Hour)
		s.holds(adaCode, boCode, cleaner.Code)
		s.page().Within("#link").Says("2 codes, left alone")

		s.setCode("A2", cleaner.Code)
		s.holds(adaCode, boCode, cleaner.Code)
		s.page().Says("1 problem")
		s.setCode("A1", "13572468")
		s.post("A2", "/move-out")
		s.reconcile()
		s.Advance(2 * time.Second)
		s.reconcile()
		if s.gate.Press(boCode) || !slices.Contains(s.gate.Working(), "13572468") {
			s.T.Errorf("the gate opens for %v", s.gate.Working())
		}
		s.gate.Edit(func(g *fake.State) {
			if e := g.Find(withCode(cleaner.Code)); e == nil || e.ID != cleaner.ID {
				s.T.Error("the cleaner's entry has gone")
			}
			g.Remove(withCode(cleaner.Code))
		})
		s.page().Submit("Check now")
		s.holds("13572468")
	},
	"somebody else's entry with a debtor's code": func(s *site) {
		s.lockOut("A2")
		s.holds(adaCode)
		s.gate.Edit(func(g *fake.State) { g.Add(fake.Entry{Name: "Favour", Unit: "FIRE", Code: boCode, Console: true}) })
		s.Advance(time.Hour)
		s.holds(adaCode, boCode)
		s.unitPage("A2").Says("an entry that is not Hasp's has their code").Lacks("Shut out, as last read")
		s.gate.Edit(func(g *fake.State) { g.Remove(func(e *fake.Entry) bool { return e.Name == "Favour" }) })
		s.page().Submit("Check now")
		s.holds(adaCode)
		s.unitPage("A2").Says("Shut out, as last read")
	},
}

func TestEachDriverKeepsTheContract(t *testing.T) {
	t.Parallel()
	for name, test := range contract {
		t.Run(name, func(t *testing.T) {
			eachOf(t, append(vendors, viaSparseOpenTech), func(s *site) {
				test(s)
				s.Advance(time.Minute)
				s.reconcile()
				s.page().Within(".page-header").Says("In step")
			})
		})
	}
}
