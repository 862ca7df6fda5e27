package access

// Step is one line of the checklist. The first step that matches decides.
type Step uint8

// The checklist, in order.
const (
	StepHardware Step = iota
	StepOverride
	StepUnrentable
	StepAuction
	StepOccupied
	StepTenantMatched
	StepMoveIn
	StepExemptFlag
	StepLockoutFlag
	StepMoney
	StepOtherUnits
	StepOtherwise

	StepCount = iota
)

var stepNumbers = [StepCount]string{"0", "1", "2", "3", "4", "4b", "5", "6", "7", "8", "9", "10"}

// String returns the step's published number.
func (s Step) String() string { return stepNumbers[s] }

// Pass says why a step let a unit through.
type Pass uint8

// Most steps pass because their condition is absent. The rest pass in spite of something.
const (
	Clear          Pass = iota
	IgnoredByRule       // the policy switches this step off
	Forgiven            // the lockout flag is set, but the move-in is recent
	UnderThreshold      // the balance is not over the threshold
	NoPaidThrough       // a balance is owed, but nothing says since when
	WithinGrace         // a balance is owed, but grace has not run out
)

// finding is the result of one step: an outcome if it matched, else why it passed.
type finding struct {
	matched bool
	outcome Outcome
	pass    Pass
}

func matchIf(condition bool, outcome Outcome) finding {
	return finding{matched: condition, outcome: outcome}
}

// check runs one step. These are all of the access rules.
func (m *Moment) check(step Step, u *Unit, lockedOutElsewhere bool) finding {
	switch step {
	case StepHardware:
		return matchIf(!u.HasUnitLock && !u.HasEntryPoint, NoHardware)
	case StepOverride:
		override := u.Override.At(m.now)
		if override.Kind == ExemptOverride {
			return matchIf(!override.ByDesk || !u.Auction, SystemExempt)
		}
		return matchIf(override.Kind != NoOverride, SystemLockout)
	case StepUnrentable:
		return matchIf(u.Unrentable, Unrentable)
	case StepAuction:
		return matchIf(u.Auction, Auction)
	case StepOccupied:
		return matchIf(!u.Occupied, Vacant)
	case StepTenantMatched:
		return matchIf(!u.TenantMatched, Unmatched)
	case StepMoveIn:
		return matchIf(u.MoveIn.After(m.today), FutureMoveIn)
	case StepExemptFlag:
		if u.LockExempt && !m.policy.RespectLockExempt {
			return finding{pass: IgnoredByRule}
		}
		return matchIf(u.LockExempt, PMSExempt)
	case StepLockoutFlag:
		return m.checkLockoutFlag(u)
	case StepMoney:
		return m.checkMoney(u)
	case StepOtherUnits:
		if !m.policy.BlanketDelinquency && u.Follows == 0 {
			return finding{pass: IgnoredByRule}
		}
		return matchIf(lockedOutElsewhere, Blanket)
	default:
		return matchIf(true, Active)
	}
}

func (m *Moment) checkLockoutFlag(u *Unit) finding {
	switch {
	case !u.Lockout:
		return finding{pass: Clear}
	case !m.policy.RespectLockout:
		return finding{pass: IgnoredByRule}
	case !m.today.After(m.policy.LastForgivenDay(u.MoveIn)):
		return finding{pass: Forgiven}
	}
	return matchIf(true, PMSLockout)
}

func (m *Moment) checkMoney(u *Unit) finding {
	switch {
	case !u.Balance.GreaterThan(m.policy.BalanceThreshold):
		return finding{pass: UnderThreshold}
	case u.PaidThrough.IsZero():
		return finding{pass: NoPaidThrough}
	case !m.today.After(m.policy.LastGraceDay(u.PaidThrough)):
		return finding{pass: WithinGrace}
	}
	return matchIf(true, Delinquent)
}

// outcome runs the checklist until a step matches. The last one always does.
func (m *Moment) outcome(u *Unit, lockedOutElsewhere bool) Outcome {
	for step := StepHardware; ; step++ {
		if f := m.check(step, u, lockedOutElsewhere); f.matched {
			return f.outcome
		}
	}
}

// locksOthers reports whether u, judged alone, shuts its tenant's other units.
// A future lease does not, or signing it would lock the first unit. Auction does,
// or escalating a debt would reopen the others.
func (m *Moment) locksOthers(u *Unit) bool {
	return m.policy.BlanketDelinquency && m.lockedAlone(u)
}

func (m *Moment) lockedAlone(u *Unit) bool {
	if !u.Occupied || !u.TenantMatched {
		return false
	}
	alone := m.outcome(u, false)
	return alone == Delinquent || alone == PMSLockout || alone == SystemLockout || alone == Auction
}

// lockedOut reports whether any of a tenant's units shuts the others. It need not
// leave out the unit being decided: one that locks others never reaches step 9.
func (m *Moment) lockedOut(units []Unit) bool {
	if len(units) < 2 {
		return false
	}
	for i := range units {
		if m.locksOthers(&units[i]) {
			return true
		}
	}
	return false
}

// locksFormer reports whether u shuts a unit that its tenant has been transferred out of, whatever
// the policy. The debt went to u, so it counts even where u has no state or is out of service.
func (m *Moment) locksFormer(u, former *Unit) bool {
	if former.Follows == 0 || former.Follows != u.Account {
		return false
	}
	judged := *u
	judged.HasUnitLock, judged.Unrentable = true, false
	return m.lockedAlone(&judged)
}

// outcomeAmong is the outcome of units[i], given whether lockedOut holds of them all.
func (m *Moment) outcomeAmong(units []Unit, i int, lockedOut bool) Outcome {
	for other := 0; units[i].Follows != 0 && !lockedOut && other < len(units); other++ {
		lockedOut = m.locksFormer(&units[other], &units[i])
	}
	return m.outcome(&units[i], lockedOut)
}
