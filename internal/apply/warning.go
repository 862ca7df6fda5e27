package apply

import "hasp/internal/domain/fact"

// LosesHardware reports whether the unit is left with neither a lock nor a gate.
func (u *UnitChange) LosesHardware() bool {
	had, has := u.Before.LockID != 0 || u.Before.HasEntryPoint, u.After.LockID != 0 || u.After.HasEntryPoint
	return had && !has
}

// LosesKey reports whether a tenant stays permitted, but loses the key to the unit or to its last gate.
func (u *UnitChange) LosesKey() bool {
	lostLock := u.Before.LockID != 0 && u.After.LockID == 0
	lostGate := u.Before.HasEntryPoint && !u.After.HasEntryPoint
	return u.Before.OpensForTenant() && !u.LosesAccess() && (lostLock || lostGate)
}

// Warning identifies all that the plan takes away. It is "" if it takes nothing.
func (p *Plan) Warning() string {
	losing := p.Where(func(u *UnitChange) bool { return u.LosesAccess() || u.LosesKey() || u.LosesHardware() })
	if len(losing) == 0 {
		return ""
	}
	return digest(losing)
}

// UnwarnedError stops a plan that takes away something of which the form did not warn.
type UnwarnedError struct{ Plan *Plan }

func (*UnwarnedError) Error() string { return "this takes access away, and has not been confirmed" }

// RequireWarned refuses the plan unless its Warning is the one that the person was shown.
// Warnings belong to forms: a script mentions none, and is never refused.
func (p *Plan) RequireWarned(shown fact.Value[string]) error {
	if warning := p.Warning(); warning != "" && warning != shown.Or(warning) {
		return &UnwarnedError{p}
	}
	return nil
}
