package explain

import "hasp/internal/domain/access"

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
