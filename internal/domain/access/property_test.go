package access_test

import (
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"hasp/internal/base/civil"
	"hasp/internal/base/money"
	"hasp/internal/base/seeded"
	"hasp/internal/domain/access"
)

func TestMain(m *testing.M) { seeded.Run(m, 2000) }

// Each of these days is close to a daylight-saving change in one of the zones.
var (
	anchors   = []string{"2026-03-08", "2026-04-05", "2026-09-06", "2026-11-01"}
	zoneNames = []string{"UTC", "America/Denver", "America/Santiago", "America/Havana", "Pacific/Auckland", "Asia/Kolkata"}
)

type scenario struct {
	policy access.Policy
	now    time.Time
	units  []access.Unit
}

func (s scenario) decideAt(now time.Time) []access.Decision {
	decisions := make([]access.Decision, len(s.units))
	s.policy.At(now).Decide(s.units, decisions)
	return decisions
}

func drawScenario(t *rapid.T) scenario {
	zone, err := civil.LoadZone(rapid.SampledFrom(zoneNames).Draw(t, "zone"))
	if err != nil {
		t.Fatal(err)
	}
	anchor := civil.MustParse(rapid.SampledFrom(anchors).Draw(t, "anchor"))
	instant := func(label string) time.Time {
		return anchor.Start(zone).Add(time.Duration(rapid.IntRange(-200, 200).Draw(t, label)) * 30 * time.Minute)
	}
	oneIn := func(n int, label string) bool { return rapid.IntRange(1, n).Draw(t, label) == n }
	date := func(label string) civil.Date {
		if oneIn(5, "no "+label) {
			return civil.Date{}
		}
		return anchor.AddDays(rapid.IntRange(-9, 5).Draw(t, label))
	}
	amount := func(label string) money.Amount { return money.FromCents(rapid.Int64Range(-1, 3).Draw(t, label) * 1000) }

	s := scenario{now: instant("now"), policy: access.Policy{
		BalanceThreshold:   amount("threshold"),
		GraceDays:          rapid.IntRange(0, 5).Draw(t, "grace"),
		RespectLockout:     !oneIn(4, "ignore lockout"),
		RespectLockExempt:  !oneIn(4, "ignore exempt"),
		BlanketDelinquency: !oneIn(3, "no blanket"),
		Zone:               zone,
		MoveInGraceDays:    rapid.IntRange(-1, 4).Draw(t, "window"),
	}}
	for range rapid.IntRange(1, 4).Draw(t, "units") {
		u := access.Unit{
			HasUnitLock: !oneIn(6, "no lock"), HasEntryPoint: oneIn(2, "gate"), TenantMatched: !oneIn(8, "unmatched"),
			Facts: access.Facts{
				Occupied: !oneIn(8, "vacant"), MoveIn: date("move-in"), Balance: amount("balance"), PaidThrough: date("paid-through"),
				Lockout: oneIn(3, "lockout"), LockExempt: oneIn(8, "exempt"), Auction: oneIn(9, "auction"), Unrentable: oneIn(9, "unrentable"),
			},
		}
		if oneIn(4, "override") {
			u.Override.Kind = rapid.SampledFrom([]access.OverrideKind{access.ExemptOverride, access.LockoutOverride}).Draw(t, "kind")
			if !oneIn(3, "endless") {
				u.Override.Until = instant("until")
			}
		}
		s.units = append(s.units, u)
	}
	return s
}

func TestTheOrderOfUnitsNeverMatters(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawScenario(t)
		want := s.decideAt(s.now)
		order := rapid.Permutation([]int{0, 1, 2, 3}[:len(s.units)]).Draw(t, "order")
		original := slices.Clone(s.units)
		for at, from := range order {
			s.units[at] = original[from]
		}
		for at, got := range s.decideAt(s.now) {
			if !got.Equal(want[order[at]]) {
				t.Fatalf("unit %d: %v became %v", order[at], want[order[at]], got)
			}
		}
	})
}

func TestPayingNeverTakesAccessAway(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawScenario(t)
		before := s.decideAt(s.now)
		paid := &s.units[rapid.IntRange(0, len(s.units)-1).Draw(t, "paid unit")]
		paid.Balance = paid.Balance.Sub(money.FromCents(rapid.Int64Range(0, 4000).Draw(t, "payment")))
		paid.PaidThrough = paid.PaidThrough.AddDays(rapid.IntRange(0, 15).Draw(t, "days bought"))
		for i, after := range s.decideAt(s.now) {
			if before[i].Outcome.Permitted() && !after.Outcome.Permitted() {
				t.Fatalf("unit %d: %s became %s", i, before[i].Outcome, after.Outcome)
			}
		}
	})
}

func TestADecisionHoldsUntilItsNextChangeAndDiffersAtIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawScenario(t)
		i := rapid.IntRange(0, len(s.units)-1).Draw(t, "unit")
		d := s.decideAt(s.now)[i]
		end := s.now.AddDate(0, 0, 17) // past every date that a scenario can hold
		if !d.NextChangeAt.IsZero() {
			end = d.NextChangeAt
			if !end.After(s.now) || s.decideAt(end)[i].Outcome == d.Outcome {
				t.Fatalf("still %s at its next change, %s", d.Outcome, end)
			}
		}
		for at := end.Add(-time.Nanosecond); at.After(s.now); at = at.Add(-5 * time.Hour) {
			if got := s.decideAt(at)[i].Outcome; got != d.Outcome {
				t.Fatalf("%s became %s at %s, before %s", d.Outcome, got, at, end)
			}
		}
	})
}

func TestTheTraceAgreesWithTheDecision(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawScenario(t)
		for i, d := range s.decideAt(s.now) {
			trace := s.policy.At(s.now).Trace(s.units, i)
			if trace.Outcome != d.Outcome || d.Outcome == access.Blanket && len(trace.LockedBy) == 0 {
				t.Fatalf("decided %s, traced %+v", d.Outcome, trace)
			}
			for _, step := range trace.Steps {
				want := access.Matched
				if step.Step < d.Outcome.Step() {
					want = access.Passed
				} else if step.Step > d.Outcome.Step() {
					want = access.NotReached
				}
				if step.Result != want {
					t.Fatalf("%s: step %s is %s, want %s", d.Outcome, step.Step, step.Result, want)
				}
			}
		}
	})
}

func TestDecidingAllocatesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawScenario(t)
		decisions := make([]access.Decision, len(s.units))
		if n := testing.AllocsPerRun(3, func() { s.policy.At(s.now).Decide(s.units, decisions) }); n != 0 {
			t.Fatalf("%v allocations", n)
		}
	})
}

func TestEveryOutcomeReadsBackFromItsStoredForms(t *testing.T) {
	for want := range access.Outcome(access.OutcomeCount) {
		if got, err := access.OutcomeOf(want.State(), want.Reason(), want != access.Vacant); got != want {
			t.Errorf("%s read back as %s, %v", want, got, err)
		}
		var named access.Outcome
		if err := named.UnmarshalText([]byte(want.String())); named != want {
			t.Errorf("%s read back by name as %s, %v", want, named, err)
		}
	}
	if _, err := access.OutcomeOf(access.StateVacant, access.ReasonActive, false); err == nil {
		t.Error("a vacant unit took a reason")
	}
}
