package activity

import (
	"hasp/internal/base/civil"
	"hasp/internal/base/fault"
)

// Period is a run of days on each facility's own calendar. Both ends are included, and either may be left open.
type Period struct{ First, Last civil.Date }

func (p Period) check() error {
	if !p.First.IsZero() && !p.Last.IsZero() && p.Last.Before(p.First) {
		return fault.Field("to", "The period ends before it begins.")
	}
	return nil
}
