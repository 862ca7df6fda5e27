package access

import "fmt"

// State is what a unit is, as far as doors are concerned. The zero State is "no hardware".
type State string

// The five states, and the absence of one.
const (
	StateNone       State = ""
	StatePermitted  State = "tenant_permitted"
	StateDenied     State = "tenant_denied"
	StateVacant     State = "vacant"
	StateAuction    State = "auction"
	StateUnrentable State = "unrentable"
)

// States lists the five states in the order in which pages show them.
var States = []State{StatePermitted, StateDenied, StateAuction, StateVacant, StateUnrentable}

// Reason says why a tenant is permitted or denied. Other states have none.
type Reason string

// The eight reasons, and the absence of one.
const (
	ReasonNone          Reason = ""
	ReasonActive        Reason = "active"
	ReasonPMSExempt     Reason = "pms_exempt"
	ReasonSystemExempt  Reason = "system_exempt"
	ReasonDelinquent    Reason = "delinquent"
	ReasonPMSLockout    Reason = "pms_lockout"
	ReasonSystemLockout Reason = "system_lockout"
	ReasonFutureMoveIn  Reason = "future_move_in"
	ReasonBlanket       Reason = "blanket_delinquency"
)

// Outcome is a state with its reason. Only the pairs below exist, and the zero Outcome opens nothing.
type Outcome uint8

// Every answer that the checklist can give.
const (
	NoHardware Outcome = iota
	Active
	PMSExempt
	SystemExempt
	Delinquent
	PMSLockout
	SystemLockout
	FutureMoveIn
	Blanket
	Auction
	Vacant
	Unmatched // vacant to every door, but it holds someone's goods
	Unrentable

	OutcomeCount = iota
)

var outcomes = [OutcomeCount]struct {
	state  State
	reason Reason
	step   Step
}{
	NoHardware:    {StateNone, ReasonNone, StepHardware},
	Active:        {StatePermitted, ReasonActive, StepOtherwise},
	PMSExempt:     {StatePermitted, ReasonPMSExempt, StepExemptFlag},
	SystemExempt:  {StatePermitted, ReasonSystemExempt, StepOverride},
	Delinquent:    {StateDenied, ReasonDelinquent, StepMoney},
	PMSLockout:    {StateDenied, ReasonPMSLockout, StepLockoutFlag},
	SystemLockout: {StateDenied, ReasonSystemLockout, StepOverride},
	FutureMoveIn:  {StateDenied, ReasonFutureMoveIn, StepMoveIn},
	Blanket:       {StateDenied, ReasonBlanket, StepOtherUnits},
	Auction:       {StateAuction, ReasonNone, StepAuction},
	Vacant:        {StateVacant, ReasonNone, StepOccupied},
	Unmatched:     {StateVacant, ReasonNone, StepTenantMatched},
	Unrentable:    {StateUnrentable, ReasonNone, StepUnrentable},
}

// State returns the outcome's state.
func (o Outcome) State() State { return outcomes[o].state }

// Reason returns the outcome's reason, which exists only for permitted and denied tenants.
func (o Outcome) Reason() Reason { return outcomes[o].reason }

// Step returns the step of the checklist that gives this outcome.
func (o Outcome) Step() Step { return outcomes[o].step }

// Permitted reports whether the tenant may open the unit.
func (o Outcome) Permitted() bool { return o.State() == StatePermitted }

// String returns a stable name: the reason if there is one, else the state.
func (o Outcome) String() string {
	switch {
	case o == NoHardware:
		return "none"
	case o == Unmatched:
		return "unmatched"
	case o.Reason() != ReasonNone:
		return string(o.Reason())
	}
	return string(o.State())
}

// MarshalText implements encoding.TextMarshaler.
func (o Outcome) MarshalText() ([]byte, error) { return []byte(o.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (o *Outcome) UnmarshalText(name []byte) error {
	for candidate := range Outcome(OutcomeCount) {
		if candidate.String() == string(name) {
			*o = candidate
			return nil
		}
	}
	return fmt.Errorf("%q is not an outcome", name)
}

// OutcomeOf returns the outcome that was stored as this state and reason.
// Only occupancy tells an unmatched unit from a vacant one.
func OutcomeOf(state State, reason Reason, occupied bool) (Outcome, error) {
	for o := range Outcome(OutcomeCount) {
		if o.State() == state && o.Reason() == reason && (o != Vacant || !occupied) {
			return o, nil
		}
	}
	return NoHardware, fmt.Errorf("state %q cannot have reason %q", state, reason)
}

// Reasoned lists the eight outcomes that have a reason, the permitted ones first.
var Reasoned = []Outcome{Active, PMSExempt, SystemExempt, Delinquent, PMSLockout, SystemLockout, FutureMoveIn, Blanket}

// LockedOut reports whether a tenant is kept from their goods. One whose lease has not begun has none there.
func (o Outcome) LockedOut() bool {
	return o == Auction || o.State() == StateDenied && o != FutureMoveIn
}
