package units

import (
	"slices"
	"time"

	"hasp/internal/domain/access"
	"hasp/internal/explain"
	"hasp/internal/store"
)

// Household is a unit among its tenant's other units, which is what the engine must be asked about.
type Household struct {
	Location store.Location
	Units    []store.Unit
	Subject  int // the unit in question, as an index into Units
}

// HouseholdOf loads a unit's location and its tenant's other units.
func HouseholdOf(tx *store.Tx, unit store.Unit) (Household, error) {
	location, err := tx.LocationByID(unit.LocationID)
	h := Household{Location: location, Units: []store.Unit{unit}}
	if err != nil || unit.TenantID == 0 {
		return h, err
	}
	if h.Units, err = tx.UnitsOfTenant(unit.TenantID); err != nil {
		return h, err
	}
	h.Units = slices.DeleteFunc(h.Units, func(u store.Unit) bool { return u.Archived() && u.ID != unit.ID })
	h.Subject = slices.IndexFunc(h.Units, func(u store.Unit) bool { return u.ID == unit.ID })
	return h, nil
}

// Unit returns the unit in question.
func (h Household) Unit() *store.Unit { return &h.Units[h.Subject] }

// Inputs returns a fresh copy of what the engine reads, which the caller may alter to ask "what if".
func (h Household) Inputs() []access.Unit {
	inputs := make([]access.Unit, len(h.Units))
	for i := range h.Units {
		inputs[i] = h.Units[i].EngineInput()
	}
	return inputs
}

// Trace explains the unit's decision at a time, if no fact has changed by then.
func (h Household) Trace(at time.Time) access.Trace {
	return h.Location.Policy.At(at).Trace(h.Inputs(), h.Subject)
}

// Steps words a trace of this household.
func (h Household) Steps(trace access.Trace) []explain.Step {
	names := make([]string, len(h.Units))
	for i := range h.Units {
		names[i] = h.Units[i].Name
	}
	return explain.At(h.Location.Place()).Steps(trace, names)
}

// WithoutOverride returns what the unit's outcome would be if its override were removed.
func (h Household) WithoutOverride(at time.Time) access.Outcome {
	inputs := h.Inputs()
	inputs[h.Subject].Override = access.Override{}
	return h.Location.Policy.At(at).DecideOne(inputs, h.Subject).Outcome
}
