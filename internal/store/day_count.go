package store

import (
	"hasp/internal/base/civil"
	"hasp/internal/domain"
)

// DayCount is what is kept about one day, so that charts never count units.
type DayCount struct {
	Losing, Gaining int // units forecast to lose or gain access that day
	Denials         int // by how many the denied units grew that day
}

// DayCounts holds a count for each day that has one.
type DayCounts map[civil.Date]DayCount

// Add adjusts a day's count. No date has none.
func (counts DayCounts) Add(day civil.Date, delta DayCount) {
	if c := counts[day]; !day.IsZero() {
		counts[day] = DayCount{c.Losing + delta.Losing, c.Gaining + delta.Gaining, c.Denials + delta.Denials}
	}
}

// Days is a run of days, both ends included.
type Days struct{ First, Last civil.Date }

// List returns each of the days.
func (d Days) List() (days []civil.Date) {
	for n := range d.Last.DaysSince(d.First) + 1 {
		days = append(days, d.First.AddDays(n))
	}
	return days
}

// onDays starts a WHERE clause for an index on company, day and location.
// Naming each day lets the index go straight to a few locations.
func onDays(scope domain.Scope, table, dayColumn string, days Days) *conditions {
	c := within(scope, table+".company_id", table+".location_id")
	if scope.EveryCompany {
		c.add(table + ".company_id IN (SELECT id FROM companies)")
	}
	oneOf(c, table+"."+dayColumn, days.List())
	return c
}

// AddToDayCounts adjusts a location's kept counts.
func (w FactWriter) AddToDayCounts(at domain.Location, deltas DayCounts) error {
	for day, delta := range deltas {
		if delta == (DayCount{}) {
			continue
		}
		err := w.exec(`INSERT INTO day_counts (company_id, day, location_id, losing, gaining, denials) VALUES ($1, $2, $3, $4, $5, $6)
			ON CONFLICT (company_id, day, location_id) DO UPDATE SET losing = day_counts.losing + excluded.losing,
				gaining = day_counts.gaining + excluded.gaining, denials = day_counts.denials + excluded.denials`,
			at.CompanyID, day, at.ID, delta.Losing, delta.Gaining, delta.Denials)
		if err != nil {
			return err
		}
	}
	return nil
}

// DayCounts sums the kept counts of the locations in scope.
func (tx *Tx) DayCounts(scope domain.Scope, days Days) (DayCounts, error) {
	c := onDays(scope, "d", "day", days)
	counts := DayCounts{}
	var day civil.Date
	var n DayCount
	err := tx.each([]any{&day, &n.Losing, &n.Gaining, &n.Denials}, func() error {
		counts.Add(day, n)
		return nil
	}, `SELECT d.day, CAST(SUM(d.losing) AS BIGINT), CAST(SUM(d.gaining) AS BIGINT), CAST(SUM(d.denials) AS BIGINT)
		FROM day_counts d`+c.where()+` GROUP BY d.company_id, d.day`, c.args...)
	return counts, err
}

// PastDenials is DayCounts for their Denials alone. For a whole company it reads each closed day as one row.
func (tx *Tx) PastDenials(scope domain.Scope, days Days) (DayCounts, error) {
	if scope.Limited || scope.EveryCompany {
		return tx.DayCounts(scope, days)
	}
	closed := DayCounts{}
	var day civil.Date
	var n DayCount
	err := tx.each([]any{&day, &n.Denials}, func() error {
		closed[day], days.First = n, day.AddDays(1)
		return nil
	}, `SELECT day, denials FROM closed_days WHERE company_id = $1 AND day BETWEEN $2 AND $3 ORDER BY day`, scope.Company, days.First, days.Last)
	if err != nil {
		return nil, err
	}
	open, err := tx.DayCounts(scope, days)
	for day, n := range open {
		closed[day] = DayCount{Denials: n.Denials}
	}
	return closed, err
}

// CloseDays sums each company's days that are not yet closed, up to one that is over everywhere.
func (tx *Tx) CloseDays(through civil.Date) error {
	return tx.exec(`INSERT INTO closed_days (company_id, day, denials)
		SELECT c.id, d.day, CAST(SUM(d.denials) AS BIGINT) FROM companies c CROSS JOIN day_counts d
		WHERE d.company_id = c.id AND d.day <= $1 AND d.day > COALESCE((SELECT MAX(day) FROM closed_days WHERE company_id = c.id), '')
		GROUP BY c.id, d.day ON CONFLICT DO NOTHING`, through)
}
