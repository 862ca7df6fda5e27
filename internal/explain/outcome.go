// Package explain puts the engine's answers into words. Chips, pages, the reason guide
// and the API all draw on it, so they never disagree. It holds no rules of its own.
package explain

import (
	"strings"

	"hasp/internal/domain"
	"hasp/internal/domain/access"
)

// Wording is what people are told about an outcome.
type Wording struct {
	State   string // the word on its chip
	Title   string // the reason in plain words; empty where there is no reason
	Meaning string
}

var wordings = [access.OutcomeCount]Wording{
	access.NoHardware:    {"No hardware", "", "It has no smart lock, and no gate or door with a lock leads to it, so there is nothing to decide."},
	access.Active:        {"Permitted", "In good standing", "Nothing on the checklist stands in the tenant's way."},
	access.PMSExempt:     {"Permitted", "Exempt from lockout", "The unit is flagged exempt, so an overlock or an unpaid balance does not lock it."},
	access.SystemExempt:  {"Permitted", "Let in by a manager", "An override lets the tenant in, whatever the facts say."},
	access.Delinquent:    {"Denied", "Behind on this unit", "The balance is over the threshold, and the grace period has run out."},
	access.PMSLockout:    {"Denied", "Overlocked", "The lockout flag is set, as it is for an overlock, a lien or a legal hold."},
	access.SystemLockout: {"Denied", "Locked out by a manager", "An override locks the tenant out, whatever the facts say."},
	access.FutureMoveIn:  {"Denied", "Lease not started", "The move-in date has not come yet. Access begins as that day does."},
	access.Blanket:       {"Denied", "Locked out of another unit", "This unit is fine, but the tenant is locked out of another one here, and that locks this one too."},
	access.Auction:       {"Auction", "", "The unit is flagged for auction, so its tenant has no key to it."},
	access.Vacant:        {"Vacant", "", "Nobody rents this unit."},
	access.Unmatched:     {"Tenant not matched", "", "The unit is rented, but no tenant record is linked to it, so nobody gets a key. It still holds someone's goods."},
	access.Unrentable:    {"Unrentable", "", "The unit is flagged as out of service, so no tenant has a key to it."},
}

// Of returns the words for an outcome.
func Of(o access.Outcome) Wording { return wordings[o] }

// Label returns an outcome in one phrase: "Denied: Overlocked".
func Label(o access.Outcome) string {
	if w := Of(o); w.Title != "" {
		return w.State + ": " + w.Title
	}
	return Of(o).State
}

// Phrase returns an outcome as it follows "is" in a sentence: "denied (overlocked)".
func Phrase(o access.Outcome) string {
	switch w := Of(o); {
	case o == access.NoHardware:
		return "without hardware"
	case o == access.Auction:
		return "in auction"
	case o == access.Unmatched:
		return "rented, with the tenant not matched"
	case w.Title != "":
		return strings.ToLower(w.State + " (" + w.Title + ")")
	default:
		return strings.ToLower(w.State)
	}
}

// State returns the word for a state.
func State(s access.State) string {
	for o := range access.Outcome(access.OutcomeCount) {
		if o.State() == s {
			return Of(o).State
		}
	}
	return string(s)
}

// Source returns who keeps a unit's facts, as a label.
func Source(s domain.SourceType) string {
	switch s {
	case domain.Pull:
		return "PMS"
	case domain.Push:
		return "Partner"
	default:
		return "Standalone"
	}
}

// Where says where facts from a source are changed, as the end of a sentence.
func Where(s domain.SourceType) string {
	switch s {
	case domain.Pull:
		return "in the PMS"
	case domain.Push:
		return "in the partner's system"
	default:
		return "here in Hasp"
	}
}

// Remedy says how an outcome is changed, naming the source that keeps the fact behind it.
// It is empty when nothing needs doing.
func Remedy(o access.Outcome, owner domain.SourceType) string {
	where := Where(owner)
	switch o {
	case access.NoHardware:
		return "Pair a lock with it, or move it to a zone that has a gate."
	case access.SystemExempt:
		return "Remove the override to go back to the checklist."
	case access.SystemLockout:
		return "A manager can remove the override here in Hasp."
	case access.Delinquent:
		return "Record a payment " + where + ", or loosen the location's policy."
	case access.PMSLockout:
		return "Clear the lockout flag " + where + "."
	case access.FutureMoveIn:
		return "Nothing needs doing, unless the date is wrong. If it is, correct it " + where + "."
	case access.Blanket:
		return "Deal with the other unit. Nothing needs doing on this one."
	case access.Auction:
		return "If the sale is off, clear the auction flag " + where + "."
	case access.Unrentable:
		return "When it is back in service, clear the unrentable flag " + where + "."
	case access.Unmatched:
		if owner == domain.Standalone {
			return "Assign the tenant here in Hasp."
		}
		return "Check that the tenant is on the roster " + where + "."
	default:
		return ""
	}
}

// StateMeaning says what a state is, whatever its reason.
func StateMeaning(s access.State) string {
	switch s {
	case access.StatePermitted:
		return "The tenant has a key to the unit, if it has a lock, and to the gates that lead to it."
	case access.StateDenied:
		return "The tenant has no key to the unit, and it earns them none to a gate. The reason says why."
	default:
		o, _ := access.OutcomeOf(s, access.ReasonNone, false) // each of the other states has one outcome with no reason
		return Of(o).Meaning
	}
}
