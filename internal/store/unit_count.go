package store

import (
	"hasp/internal/domain/access"
	"hasp/internal/domain/fact"
)

// Counts is how many units have each outcome.
type Counts [access.OutcomeCount]int

// Total returns the number of units.
func (c Counts) Total() int { return c.sum(func(access.Outcome) bool { return true }) }

// State returns the number of units in a state.
func (c Counts) State(state access.State) int {
	return c.sum(func(o access.Outcome) bool { return o.State() == state })
}

// Matching returns the number of units that have the filter's state and reason.
func (c Counts) Matching(f UnitFilter) int { return c.sum(f.admits) }

func (f UnitFilter) admits(o access.Outcome) bool {
	return o.State() == f.State.Or(o.State()) && (f.Reason == access.ReasonNone || o.Reason() == f.Reason)
}

func (c Counts) sum(include func(access.Outcome) bool) (total int) {
	for o, n := range c {
		if include(access.Outcome(o)) {
			total += n
		}
	}
	return total
}

// AddToCounts adjusts a location's kept counts. It is for the apply line.
func (tx *Tx) AddToCounts(location LocationID, source SourceType, delta Counts) error {
	for o, n := range delta {
		if n == 0 {
			continue
		}
		err := tx.exec(`INSERT INTO unit_counts (location_id, outcome, source_type, units) VALUES ($1, $2, $3, $4)
			ON CONFLICT (location_id, outcome, source_type) DO UPDATE SET units = unit_counts.units + excluded.units`,
			location, access.Outcome(o).String(), string(source), n)
		if err != nil {
			return err
		}
	}
	return nil
}

// CountUnits counts the units that pass a filter, leaving aside its state and reason.
// Whole locations, and their sources, are answered from the kept counts.
func (tx *Tx) CountUnits(scope Scope, filter UnitFilter) (Counts, error) {
	filter.State, filter.Reason = fact.Value[access.State]{}, access.ReasonNone
	if filter == (UnitFilter{Location: filter.Location, Source: filter.Source}) {
		return tx.keptCounts(scope, filter)
	}
	return tx.RecountUnits(scope, filter)
}

// RecountUnits counts the units that pass a filter from the units themselves.
func (tx *Tx) RecountUnits(scope Scope, filter UnitFilter) (Counts, error) {
	var counts Counts
	var state access.State
	var reason access.Reason
	var occupied bool
	var n int
	c := filter.conditions(scope)
	err := tx.each([]any{optional(&state), optional(&reason), &occupied, &n}, func() error {
		o, err := access.OutcomeOf(state, reason, occupied)
		counts[o] += n
		return err
	}, `SELECT u.access_state, u.access_reason, u.occupied, COUNT(*) FROM units u`+c.where()+` GROUP BY 1, 2, 3`, c.args...)
	return counts, err
}

func (tx *Tx) keptCounts(scope Scope, filter UnitFilter) (Counts, error) {
	c := within(scope, "l.company_id", "l.id")
	ifSet(c, "l.id = ?", filter.Location)
	ifSet(c, "n.source_type = ?", filter.Source)
	var counts Counts
	var o access.Outcome
	var n int
	err := tx.each([]any{outcomeField(&o), &n}, func() error {
		counts[o] = n
		return nil
	}, `SELECT n.outcome, CAST(SUM(n.units) AS BIGINT) FROM locations l JOIN unit_counts n ON n.location_id = l.id`+c.where()+` GROUP BY 1`, c.args...)
	return counts, err
}

// CountsByLocation returns the kept counts of each of the locations.
func (tx *Tx) CountsByLocation(locations []LocationID) (map[LocationID]Counts, error) {
	c := new(conditions)
	oneOf(c, "location_id", locations)
	byLocation := make(map[LocationID]Counts, len(locations))
	var location LocationID
	var o access.Outcome
	var n int
	err := tx.each([]any{&location, outcomeField(&o), &n}, func() error {
		counts := byLocation[location]
		counts[o] += n
		byLocation[location] = counts
		return nil
	}, `SELECT location_id, outcome, units FROM unit_counts`+c.where(), c.args...)
	return byLocation, err
}

// outcomeField scans an outcome that is stored by its name.
func outcomeField(o *access.Outcome) scanFunc {
	return func(name string) error { return o.UnmarshalText([]byte(name)) }
}
