package access

import "time"

// OverrideKind says which way a manager overruled the checklist.
type OverrideKind string

// The kinds of override.
const (
	NoOverride      OverrideKind = ""
	ExemptOverride  OverrideKind = "exempt"
	LockoutOverride OverrideKind = "lockout"
)

// Override is a manager's decision on one unit. With no Until it lasts until it is removed.
type Override struct {
	Kind  OverrideKind `json:"kind"`
	Until time.Time    `json:"until,omitzero"`
	Under *Override    `json:"under,omitzero"` // outlasts this one, and returns when it ends

	ByDesk bool `json:"by_desk,omitzero"` // set by support or staff, so it gives way to an auction
}

// At returns the override that applies at now, which is zero if none does. One is over at its end time.
func (o Override) At(now time.Time) Override {
	for !o.Until.IsZero() && !now.Before(o.Until) {
		o = o.Beneath()
	}
	return o
}

// InForce reports whether an override applies at now.
func (o Override) InForce(now time.Time) bool { return o.At(now).Kind != NoOverride }

// Beneath returns what is left when this override ends.
func (o Override) Beneath() Override {
	if o.Under == nil {
		return Override{}
	}
	return *o.Under
}

// Over returns the override laid over another. It replaces whatever would end no later than it does.
func (o Override) Over(earlier Override) Override {
	if o.Under = nil; !o.Until.IsZero() && earlier.InForce(o.Until) {
		o.Under = new(earlier.At(o.Until))
	}
	return o
}

// Equal reports whether both, and all that lies under them, are the same.
func (o Override) Equal(other Override) bool {
	return o.Kind == other.Kind && o.ByDesk == other.ByDesk && o.Until.Equal(other.Until) && (o.Under == other.Under || o.Beneath().Equal(other.Beneath()))
}

// Locks reports whether this override, or one under it, is a lockout.
func (o Override) Locks() bool { return o.Kind == LockoutOverride || o.Under != nil && o.Under.Locks() }
