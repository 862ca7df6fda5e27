package access

import "hasp/internal/base/civil"

// Result says how a step took part in a decision.
type Result string

// The results of a step.
const (
	Passed     Result = "passed"
	Matched    Result = "matched"
	NotReached Result = "not_reached"
)

// TraceStep is one step of a decision.
type TraceStep struct {
	Step   Step
	Result Result
	Pass   Pass // why, when it passed
}

// Trace is a decision with its working: each step, and the values that the steps compared.
type Trace struct {
	Outcome Outcome
	Steps   [StepCount]TraceStep

	Unit            Unit
	Policy          Policy
	Today           civil.Date
	LastForgivenDay civil.Date // step 7
	LastGraceDay    civil.Date // step 8
	LockedBy        []int      // step 9: the other units that count, as indexes
}

// Trace explains the decision for units[i], among the same units as Decide takes.
func (m *Moment) Trace(units []Unit, i int) Trace {
	u := &units[i]
	t := Trace{
		Unit:            *u,
		Policy:          m.policy,
		Today:           m.today,
		LastForgivenDay: m.policy.LastForgivenDay(u.MoveIn),
		LastGraceDay:    m.policy.LastGraceDay(u.PaidThrough),
	}
	t.Unit.Override = u.Override.At(m.now)
	for other := range units {
		if other != i && (m.locksOthers(&units[other]) || m.locksFormer(&units[other], u)) {
			t.LockedBy = append(t.LockedBy, other)
		}
	}

	decided := false
	for step := range Step(StepCount) {
		t.Steps[step] = TraceStep{Step: step, Result: NotReached}
		if decided {
			continue
		}
		if f := m.check(step, u, len(t.LockedBy) > 0); f.matched {
			t.Steps[step].Result, t.Outcome, decided = Matched, f.outcome, true
		} else {
			t.Steps[step].Result, t.Steps[step].Pass = Passed, f.pass
		}
	}
	return t
}
