package explain

import (
	"hasp/internal/base/text"
	"hasp/internal/deliver/keys"
)

// UnitKey says what a tenant's key to a unit opens, or why they have none.
func UnitKey(k keys.UnitKey) string {
	switch k.Lack {
	case keys.Nothing:
		return "Opens lock " + k.Lock.Serial + "."
	case keys.NoLock:
		return "It has no smart lock, so there is no key to give. The tenant uses their own padlock."
	case keys.NotMovedIn:
		return "An override permits it, but nobody has moved in."
	case keys.DecisionDue:
		return decisionDue
	default:
		return "It is " + Phrase(k.Unit.Decision.Outcome) + "."
	}
}

const decisionDue = "Its decision has just run out, and the next is about to be made. Re-evaluate to make it now."

// GateKey says which units earn a tenant the key to a gate, or why they have none.
func GateKey(k keys.GateKey) string {
	through := text.List(k.Through)
	switch k.Lack {
	case keys.Nothing:
		return "Held through " + through + "."
	case keys.NoLock:
		return "It has no smart lock, so there is no key to give."
	case keys.NoUnitsBehind:
		return "It leads to none of their units."
	case keys.DecisionDue:
		return decisionDue
	default:
		return "None of their units behind it lets them in: " + through + "."
	}
}
