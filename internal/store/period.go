package store

import (
	"time"

	"hasp/internal/base/civil"
	"hasp/internal/domain"
)

// HomeZone returns the timezone that most locations in scope have, or UTC if there are none.
func (tx *Tx) HomeZone(scope domain.Scope) (*time.Location, error) {
	c, home := within(scope, "company_id", "id"), time.UTC
	err := tx.each([]any{timezone{&home}}, func() error { return nil },
		`SELECT timezone FROM locations`+c.where()+` GROUP BY timezone ORDER BY COUNT(*) DESC, MIN(id) LIMIT 1`, c.args...)
	return home, err
}

// onLocalDays keeps an instant within some days, either end of which may be open. Each row goes by
// the calendar of its location, which the query calls l, or with none by that of the home zone.
func (tx *Tx) onLocalDays(c *conditions, scope domain.Scope, column string, days Days) error {
	if days == (Days{}) {
		return nil
	}
	zones, err := tx.Timezones(scope)
	if err != nil {
		return err
	}
	home, err := tx.HomeZone(scope)
	start := func(day civil.Date) string {
		cases := `CASE l.timezone`
		for _, zone := range append(zones, home) {
			cases += ` WHEN ` + c.bind(zone.String()) + ` THEN CAST(` + c.bind(day.Start(zone)) + ` AS BIGINT)`
		}
		return cases + ` ELSE CAST(` + c.bind(day.Start(home)) + ` AS BIGINT) END`
	}
	// The looser bounds hold in every zone, and let an index be used.
	if !days.First.IsZero() {
		c.add(column+" >= ?", days.First.AddDays(-1).Start(time.UTC)).add(column + " >= " + start(days.First))
	}
	if !days.Last.IsZero() {
		c.add(column+" < ?", days.Last.AddDays(2).Start(time.UTC)).add(column + " < " + start(days.Last.AddDays(1)))
	}
	return err
}
