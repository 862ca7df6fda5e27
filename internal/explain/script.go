package explain

import (
	"slices"
	"strings"

	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
)

// maxScripted keeps the script short for someone who is locked out of many units.
const maxScripted = 3

// Script returns what to tell a tenant about their units. It leaves out codes and managers' notes.
func (f Formatter) Script(answers ...domain.Answer) string {
	var shut, rest, open, gateOnly, padlocked, closed []string
	for _, a := range answers {
		switch {
		case !a.Unit.Occupied || a.Unit.Archived():
		case len(a.Blockers) > 0 && len(shut) < maxScripted:
			shut = append(shut, f.shutScript(a, len(answers) == 1))
		case len(a.Blockers) > 0:
			rest = append(rest, a.Unit.Name)
		case a.Padlocked:
			padlocked = append(padlocked, a.Unit.Name)
		case a.Unit.LockID == 0:
			gateOnly = append(gateOnly, a.Unit.Name)
		default:
			open = append(open, a.Unit.Name)
		}
		if zone := a.ClosedZone; zone.ID != 0 && a.Unit.Occupied && !a.Unit.Archived() {
			if hours := zone.Name + " is closed now: its hours are " + Hours(zone) + "."; !slices.Contains(closed, hours) {
				closed = append(closed, hours)
			}
		}
	}
	sentences := shut
	say := func(format string, names []string) {
		if len(names) > 0 {
			sentences = append(sentences, strings.Replace(format, "%s", unitsNamed(names), 1))
		}
	}
	say("You also have no access to %s.", rest)
	say("You have access to %s.", open)
	say("You have gate access for %s, where there is no smart lock, so use your own padlock key there.", gateOnly)
	say("You have access to %s, but the office's padlock is still on the door, and staff must take it off.", padlocked)
	sentences = append(sentences, closed...)
	if ending := f.endingScript(answers); ending != "" {
		sentences = append(sentences, ending)
	}
	return strings.Join(sentences, " ")
}

func unitsNamed(names []string) string {
	if len(names) == 1 {
		return "unit " + names[0]
	}
	return "units " + fewOf(names)
}

// endingScript warns of access that is lent, or that an unpaid balance is about to end.
func (f Formatter) endingScript(answers []domain.Answer) string {
	var first *domain.Answer
	for i := range answers {
		a := &answers[i]
		pressing := a.Unit.Balance.IsPositive() || a.Unit.Lockout || a.Unit.Override.Kind != access.NoOverride || a.Loss.Outcome == access.Blanket
		if len(a.Blockers) == 0 && a.Loss.Coming() && pressing && (first == nil || a.Loss.At.Before(first.Loss.At)) {
			first = a
		}
	}
	if first == nil {
		return ""
	}
	return "As things stand, access to unit " + first.Unit.Name + " ends on " + f.Time(first.Loss.At) + "."
}

// shutScript words one unit. Unless it is told alone, the units that shut it have sentences of their own.
func (f Formatter) shutScript(a domain.Answer, alone bool) string {
	var causes, steps []string
	for _, b := range a.Blockers {
		cause, step := f.toCaller(b)
		if b.Outcome == access.Delinquent && b.At.After(a.Blockers[0].At) {
			cause = "on its first day " + f.overdue(b, "will be")
		}
		if alone && len(b.Causes) > 0 {
			step += f.stepsElsewhere(b.Causes)
		}
		causes, steps = append(causes, cause), append(steps, step)
	}
	if a.Padlocked {
		steps = append(steps, "the office takes its padlock off")
	}
	return "You cannot get into unit " + a.Unit.Name + " because " + text.List(causes) + ". Access comes once " + text.List(steps) + "."
}

func (f Formatter) stepsElsewhere(causes []domain.Cause) string {
	var each []string
	for _, cause := range causes {
		var steps []string
		for _, b := range cause.Blockers {
			_, step := f.toCaller(b)
			if b.Outcome == access.Delinquent { // whose amount has not been said
				step = f.paymentElsewhere(b)
			}
			steps = append(steps, step)
		}
		if len(steps) > 0 {
			each = append(each, "for "+cause.Unit.Name+", "+text.List(steps))
		}
	}
	return ": " + strings.Join(each, "; ")
}

func (f Formatter) paymentElsewhere(b domain.Blocker) string {
	step := "you pay at least " + f.Money(b.Payment)
	if whole := b.Trace.Unit.Balance; whole.GreaterThan(b.Payment) {
		step += " (" + f.Money(whole) + " clears the debt)"
	}
	return step
}

// toCaller words a blocker, and what must happen about it, for the tenant's own ears.
func (f Formatter) toCaller(b domain.Blocker) (cause, step string) {
	switch u := b.Trace.Unit; b.Outcome {
	case access.NoHardware:
		return "it is not connected to a smart lock or gate", "the office connects it"
	case access.SystemLockout:
		step = "a manager lifts the hold"
		if !u.Override.Until.IsZero() {
			step = "the hold ends on " + f.Time(u.Override.Until)
		}
		return "a manager has put a hold on it", step
	case access.Unrentable:
		return "it is marked out of service", "the office puts it back in service"
	case access.Auction:
		return "it is marked for auction", "the office calls off the auction"
	case access.Unmatched:
		return "our records do not link it to you", "the office corrects the record"
	case access.FutureMoveIn:
		return "your lease has not started", "the lease starts on " + f.Date(u.MoveIn)
	case access.PMSLockout:
		return "it is overlocked", "the office lifts the overlock"
	case access.Delinquent:
		if least := f.smallest(b); least != "" {
			return f.overdue(b, "is"), "you pay at least " + least
		}
		return f.overdue(b, "is"), "you pay that in full"
	default:
		if !b.Trace.Policy.BlanketDelinquency {
			return "you are locked out of " + causeNames(b) + ", which you are moving to", "that is settled"
		}
		return "you are locked out of " + causeNames(b) + ", which locks all of your units here", "that is settled"
	}
}
