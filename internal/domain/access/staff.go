package access

// StaffRole lists the states whose units a member of staff may open. The zero StaffRole opens nothing.
type StaffRole struct {
	AllowVacant     bool
	AllowPermitted  bool
	AllowDenied     bool
	AllowAuction    bool
	AllowUnrentable bool
}

// StaffRoleAllowing returns the role that allows exactly those states.
func StaffRoleAllowing(states ...State) (role StaffRole) {
	for _, state := range states {
		if allow := role.setting(state); allow != nil {
			*allow = true
		}
	}
	return role
}

// Allows reports whether the role lists a state. To ask about a unit, use Opens.
func (r StaffRole) Allows(state State) bool {
	allow := r.setting(state)
	return allow != nil && *allow
}

// Opens reports whether the role opens a unit with that outcome.
// An unmatched unit is vacant only in name: it holds someone's goods.
func (r StaffRole) Opens(o Outcome) bool { return o != Unmatched && r.Allows(o.State()) }

func (r *StaffRole) setting(state State) *bool {
	switch state {
	case StateVacant:
		return &r.AllowVacant
	case StatePermitted:
		return &r.AllowPermitted
	case StateDenied:
		return &r.AllowDenied
	case StateAuction:
		return &r.AllowAuction
	case StateUnrentable:
		return &r.AllowUnrentable
	default:
		return nil
	}
}
