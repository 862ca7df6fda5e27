package explain

import (
	"fmt"

	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
)

// Step is one line of the checklist, as it went for one unit.
type Step struct {
	access.TraceStep
	Question string
	Answer   string // with the values compared; empty if the step was not reached
}

var questions = [access.StepCount]string{
	access.StepHardware:      "Is there a lock or a gate?",
	access.StepOverride:      "Has a manager set an override?",
	access.StepUnrentable:    "Is it unrentable?",
	access.StepAuction:       "Is it in auction?",
	access.StepOccupied:      "Is it rented?",
	access.StepTenantMatched: "Is the tenant on record?",
	access.StepMoveIn:        "Has the lease started?",
	access.StepExemptFlag:    "Is it exempt from lockout?",
	access.StepLockoutFlag:   "Is it overlocked?",
	access.StepMoney:         "Is the rent overdue?",
	access.StepOtherUnits:    "Is the tenant locked out of another unit?",
	access.StepOtherwise:     "Otherwise",
}

// Question returns what a step asks.
func Question(step access.Step) string { return questions[step] }

// Steps words a trace of a household.
func (f Formatter) Steps(t access.Trace, h domain.Household) []Step {
	names := make([]string, len(h.Units))
	for i := range h.Units {
		names[i] = h.Units[i].Name
	}
	steps := make([]Step, len(t.Steps))
	for i, step := range t.Steps {
		steps[i] = Step{TraceStep: step, Question: Question(step.Step)}
		if step.Result != access.NotReached {
			steps[i].Answer = f.answer(t, step, names)
		}
	}
	return steps
}

func (f Formatter) answer(t access.Trace, step access.TraceStep, names []string) string {
	either := func(matched, passed string) string {
		if step.Result == access.Matched {
			return matched
		}
		return passed
	}
	switch step.Step {
	case access.StepHardware:
		return hardware(t.Unit)
	case access.StepOverride:
		return either(f.Override(t.Unit.Override)+".", "No.")
	case access.StepUnrentable:
		return either("Yes, the unrentable flag is set.", "No.")
	case access.StepAuction:
		return either("Yes, the auction flag is set.", "No.")
	case access.StepOccupied:
		return either("No, it is empty.", "Yes.")
	case access.StepTenantMatched:
		return either("No tenant record is linked to it.", "Yes.")
	case access.StepMoveIn:
		if t.Unit.MoveIn.IsZero() {
			return "There is no move-in date, so it counts as started."
		}
		return either(fmt.Sprintf("No. Move-in is %s, and today is %s.", f.Date(t.Unit.MoveIn), f.Date(t.Today)), "Yes, on "+f.Date(t.Unit.MoveIn)+".")
	case access.StepExemptFlag:
		return either("Yes, the exempt flag is set.", f.flagPassed(t, step.Pass))
	case access.StepLockoutFlag:
		return either("Yes, the lockout flag is set.", f.flagPassed(t, step.Pass))
	case access.StepMoney:
		return f.moneyAnswer(t, step.Pass)
	case access.StepOtherUnits:
		if step.Pass == access.IgnoredByRule {
			return "Not asked: blanket delinquency is off here."
		}
		return either("Yes: "+fewOf(pick(names, t.LockedBy))+".", "No.")
	default:
		return "Nothing stands in the way."
	}
}

func hardware(u access.Unit) string {
	switch {
	case u.HasUnitLock && u.HasEntryPoint:
		return "It has a lock, and a gate leads to it."
	case u.HasUnitLock:
		return "It has a lock."
	case u.HasEntryPoint:
		return "A gate leads to it. It has no lock of its own."
	}
	return "Neither."
}

// Override says what an override does and for how long.
func (f Formatter) Override(o access.Override) string {
	ruling := "Locked out"
	if o.Kind == access.ExemptOverride {
		ruling = "Let in"
	}
	if o.Until.IsZero() {
		return ruling + " with no end"
	}
	if o.Under != nil {
		return ruling + " until " + f.Time(o.Until) + ", then " + lowerFirst(f.Override(*o.Under))
	}
	return ruling + " until " + f.Time(o.Until)
}

func (f Formatter) flagPassed(t access.Trace, pass access.Pass) string {
	switch pass {
	case access.IgnoredByRule:
		return "The flag is set, but the policy here ignores it."
	case access.Forgiven:
		return "The flag is set, but it is forgiven for a new tenant through " + f.Date(t.LastForgivenDay) + "."
	default:
		return "No."
	}
}

func (f Formatter) moneyAnswer(t access.Trace, pass access.Pass) string {
	balance, threshold := f.Money(t.Unit.Balance), f.Money(t.Policy.BalanceThreshold)
	paid := fmt.Sprintf("paid through %s with %s of grace", f.Date(t.Unit.PaidThrough), text.Count(t.Policy.GraceDays, "day"))
	switch pass {
	case access.UnderThreshold:
		return fmt.Sprintf("No. The balance of %s is not over the threshold of %s.", balance, threshold)
	case access.NoPaidThrough:
		return fmt.Sprintf("%s is owed, but with no paid-through date a balance never locks a unit.", balance)
	case access.WithinGrace:
		return fmt.Sprintf("Not yet. %s is owed, but it is %s, which lasts through %s.", balance, paid, f.Date(t.LastGraceDay))
	default:
		return fmt.Sprintf("Yes. %s is over the threshold of %s. It was %s, which ended on %s; today is %s.",
			balance, threshold, paid, f.Date(t.LastGraceDay), f.Date(t.Today))
	}
}

func pick(names []string, indexes []int) []string {
	picked := make([]string, len(indexes))
	for i, at := range indexes {
		picked[i] = names[at]
	}
	return picked
}
