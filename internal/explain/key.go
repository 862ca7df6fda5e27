package explain

import (
	"hasp/internal/domain/keyring"
)

// UnitKey says what a tenant's key to a unit opens, or why they have none.
func UnitKey(k keyring.UnitKey) string {
	switch k.Withheld {
	case keyring.NotWithheld:
		return "Opens lock " + k.Lock.Serial + "."
	case keyring.NoLock:
		return "It has no smart lock, so there is no key to give. The tenant uses their own padlock."
	case keyring.NotMovedIn:
		return "An override permits it, but nobody has moved in."
	case keyring.DecisionDue:
		return decisionDue
	default:
		return "It is " + Phrase(k.Unit.Decision.Outcome) + "."
	}
}

const decisionDue = "Its decision has just run out, and the next is about to be made. Re-evaluate to make it now."

// GateKey says which units earn a tenant the key to a gate, or why they have none.
func GateKey(k keyring.GateKey) string {
	through := fewOf(k.Through)
	switch k.Withheld {
	case keyring.NotWithheld:
		return "Held through " + through + "."
	case keyring.NoLock:
		return "It has no smart lock, so there is no key to give."
	case keyring.NoUnitsBehind:
		return "It leads to none of their units."
	case keyring.DecisionDue:
		return decisionDue
	default:
		return "None of their units behind it lets them in: " + through + "."
	}
}
