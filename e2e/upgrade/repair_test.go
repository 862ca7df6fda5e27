package upgrade_test

import (
	"path/filepath"
	"testing"

	"hasp/internal/ops/integrity"
	"hasp/internal/store"
)

func TestAForecastPastTheEndOfTheCalendarIsMended(t *testing.T) {
	eachRelease(t, func(t *testing.T, fixture string, m manifest) {
		if _, mended := m.Migrations["0010_tidy.sql"]; mended {
			t.Skip("this release could not store such a forecast")
		}
		file := filepath.Join(t.TempDir(), store.FileName)
		unpack(t, filepath.Join(fixture, databaseFile), file)
		db := migrateTo(t, file, 9)
		var unit int
		must(t, db.QueryRow(`UPDATE units SET loses_on = '10000-01-01', next_change_at = 253402300800000000
			WHERE id = (SELECT MIN(id) FROM units WHERE access_reason = 'active' AND loses_on IS NULL) RETURNING id`).Scan(&unit))
		must(t, db.Close())

		a := open(t, filepath.Dir(file), m.MadeAt)
		must(t, a.CatchUp(t.Context()))
		report, err := integrity.Check(t.Context(), a.DB)
		must(t, err)
		if len(report.Problems) > 0 {
			t.Errorf("after unit %d was mended, the check found %q", unit, report.Problems)
		}
	})
}
