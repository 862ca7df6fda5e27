package store

import (
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/domain/fact"
)

// AddToCounts adjusts a location's kept counts.
func (w FactWriter) AddToCounts(location domain.LocationID, source domain.SourceType, delta domain.Counts) error {
	for o, n := range delta {
		if n == 0 {
			continue
		}
		err := w.exec(`INSERT INTO unit_counts (location_id, outcome, source_type, units) VALUES ($1, $2, $3, $4)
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
func (tx *Tx) CountUnits(scope domain.Scope, filter domain.UnitFilter) (domain.Counts, error) {
	filter.State, filter.Reason = fact.Value[access.State]{}, access.ReasonNone
	if filter == (domain.UnitFilter{Location: filter.Location, Source: filter.Source}) {
		return tx.keptCounts(scope, filter)
	}
	return tx.RecountUnits(scope, filter)
}

// RecountUnits counts the units that pass a filter from the units themselves.
func (tx *Tx) RecountUnits(scope domain.Scope, filter domain.UnitFilter) (domain.Counts, error) {
	var counts domain.Counts
	var state access.State
	var reason access.Reason
	var occupied bool
	var n int
	c := unitConditions(filter, scope)
	err := tx.each([]any{optional(&state), optional(&reason), &occupied, &n}, func() error {
		o, err := access.OutcomeOf(state, reason, occupied)
		counts[o] += n
		return err
	}, `SELECT u.access_state, u.access_reason, u.occupied, COUNT(*) FROM units u`+c.where()+` GROUP BY 1, 2, 3`, c.args...)
	return counts, err
}

func (tx *Tx) keptCounts(scope domain.Scope, filter domain.UnitFilter) (domain.Counts, error) {
	c := within(scope, "l.company_id", "l.id")
	ifSet(c, "l.id = ?", filter.Location)
	ifSet(c, "n.source_type = ?", filter.Source)
	var counts domain.Counts
	var o access.Outcome
	var n int
	err := tx.each([]any{outcomeField(&o), &n}, func() error {
		counts[o] = n
		return nil
	}, `SELECT n.outcome, CAST(SUM(n.units) AS BIGINT) FROM locations l JOIN unit_counts n ON n.location_id = l.id`+c.where()+` GROUP BY 1`, c.args...)
	return counts, err
}

// outcomeField scans an outcome that is stored by its name.
func outcomeField(o *access.Outcome) scanFunc {
	return func(name string) error { return o.UnmarshalText([]byte(name)) }
}
