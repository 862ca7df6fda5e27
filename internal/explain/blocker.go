package explain

import (
	"fmt"
	"strings"

	"hasp/internal/base/civil"
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
)

var cleared = map[access.Outcome]string{
	access.NoHardware:    "Once it has hardware",
	access.SystemLockout: "After the override ends",
	access.Unrentable:    "Once it is back in service",
	access.Auction:       "After the auction flag is cleared",
	access.Unmatched:     "Once the tenant is matched",
	access.FutureMoveIn:  "On that day",
	access.PMSLockout:    "After the overlock is lifted",
	access.Delinquent:    "After that is paid",
}

// Blocks says what blockers[i] is, following on from the one before:
// "After the overlock is lifted, $150.00 is still 34 days overdue."
func (f Formatter) Blocks(blockers []domain.Blocker, i int) string {
	if i == 0 {
		clause := f.blocks(blockers[0], "is")
		return strings.ToUpper(clause[:1]) + clause[1:] + "."
	}
	is := "is still"
	if blockers[i].At.After(blockers[0].At) {
		is = "will be"
	}
	return cleared[blockers[i-1].Outcome] + ", " + f.blocks(blockers[i], is) + "."
}

func (f Formatter) blocks(b domain.Blocker, is string) string {
	switch b.Outcome {
	case access.NoHardware:
		return "the unit " + is + " without a lock or a gate"
	case access.SystemLockout:
		return "a manager's lockout " + is + " in force"
	case access.Unrentable:
		return "the unit " + is + " out of service"
	case access.Auction:
		return "the unit " + is + " in auction"
	case access.Unmatched:
		return "the unit " + is + " not matched to a tenant record"
	case access.FutureMoveIn:
		return "the lease does not start until " + f.Date(b.Trace.Unit.MoveIn)
	case access.PMSLockout:
		return "the unit " + is + " overlocked"
	case access.Delinquent:
		return f.overdue(b, is)
	default:
		return "the tenant " + is + " locked out of " + causeNames(b)
	}
}

func (f Formatter) overdue(b domain.Blocker, is string) string {
	u := b.Trace.Unit
	age := text.Count(b.Trace.Today.DaysSince(u.PaidThrough), "day")
	if b.Oldest.IsPositive() && u.Balance.GreaterThan(b.Oldest) {
		return fmt.Sprintf("%s %s owed, %s of it %s overdue", f.Money(u.Balance), is, f.Money(b.Oldest), age)
	}
	return fmt.Sprintf("%s %s %s overdue", f.Money(u.Balance), is, age)
}

// smallest says how little will do for a debt that has just been stated. It is "" if only the whole will.
func (f Formatter) smallest(b domain.Blocker) string {
	switch {
	case !b.Trace.Unit.Balance.GreaterThan(b.Payment):
		return ""
	case b.Buys.IsZero():
		return f.Money(b.Payment)
	}
	return f.Money(b.Payment) + ", which opens it " + f.lasting(b.Trace.Today, b.Buys)
}

// lasting says how long a payment opens a unit. A bare date would hide that it shuts again the same night.
func (f Formatter) lasting(first, last civil.Date) string {
	if last == first {
		return "for one day only, " + f.Date(last)
	}
	return "through " + f.Date(last)
}

func causeNames(b domain.Blocker) string {
	names := make([]string, len(b.Causes))
	for i, cause := range b.Causes {
		names[i] = cause.Unit.Name
	}
	return fewOf(names)
}

// MostNamed is how many units one sentence names, or links to.
const MostNamed = 6

// fewOf lists names, but not so many that the sentence cannot be read out.
func fewOf(names []string) string {
	if len(names) > MostNamed {
		return strings.Join(names[:MostNamed-1], ", ") + " and " + text.Count(len(names)-MostNamed+1, "other")
	}
	return text.List(names)
}

// WayBack says how a blocker is cleared, and where.
func (f Formatter) WayBack(b domain.Blocker) string {
	remedy := Remedy(b.Outcome, b.Owner)
	switch u := b.Trace.Unit; {
	case b.Outcome == access.Delinquent && f.smallest(b) == "":
		return "All of it must be paid. " + remedy
	case b.Outcome == access.Delinquent:
		return "The smallest payment that clears this is " + f.smallest(b) + ". " + remedy
	case b.Outcome == access.FutureMoveIn:
		return "Wait for " + f.Time(u.MoveIn.Start(f.zone)) + ". " + remedy
	case b.Outcome == access.SystemLockout && !u.Override.Until.IsZero():
		return "It ends by itself on " + f.Time(u.Override.Until) + ". " + remedy
	}
	return remedy
}
