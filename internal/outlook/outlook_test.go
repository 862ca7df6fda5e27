package outlook_test

import (
	"database/sql"
	"flag"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"hasp/internal/app"
	"hasp/internal/app/apptest"
	"hasp/internal/auth"
	"hasp/internal/demo"
	"hasp/internal/outlook"
	"hasp/internal/store"
	"hasp/internal/store/storetest"
)

var benchLocations = flag.Int("locations", 20, "how many locations of 1,000 units the benchmark has")

func seed(t testing.TB, size demo.Size) (*apptest.Install, auth.Actor, []store.Location) {
	clock := &demo.Clock{Real: storetest.NewClock().Now}
	i := apptest.Open(t, func(c *app.Config) { c.Clock = clock.Now })
	i.Must(demo.Seed(t.Context(), i.App, clock, size, apptest.Password))
	locations, err := store.Reading(t.Context(), i.DB, func(tx *store.Tx) ([]store.Location, error) { return tx.Locations(store.Everything, store.Page{}) })
	i.Must(err)
	return i, auth.CommandLine(locations[0].CompanyID), locations
}

func TestACompanyIsTheSumOfItsLocations(t *testing.T) {
	i, admin, locations := seed(t, demo.Size{Locations: 3, Units: 20})
	ask := func(actor auth.Actor, q outlook.Query) *outlook.Outlook {
		o, err := i.Outlook.Outlook(t.Context(), actor, q)
		i.Must(err)
		return o
	}
	// walk reads a list four rows at a time.
	walk := func(actor auth.Actor, q outlook.Query) (rows []string) {
		for q.Page = (store.Page{Number: 1, Size: 4}); ; q.Page.Number++ {
			o := ask(actor, q)
			for _, turn := range o.Turns {
				rows = append(rows, turn.Unit.ULID+turn.Sentence)
			}
			for _, change := range o.Changes {
				rows = append(rows, change.UnitULID+change.After.Outcome.String())
			}
			if len(o.Turns) == 0 && !o.MoreChanges {
				if q.List != outlook.Changed && o.Total != len(rows) {
					t.Errorf("%s counts %d and lists %d", q.List, o.Total, len(rows))
				}
				return slices.Sorted(slices.Values(rows))
			}
		}
	}
	everyCompany := auth.Actor{Role: auth.Support, Scope: store.Everything}
	for _, list := range []outlook.List{outlook.Losing, outlook.Gaining, outlook.Changed} {
		var parts []string
		for _, at := range locations {
			parts = append(parts, walk(admin, outlook.Query{List: list, Location: at})...)
		}
		slices.Sort(parts)
		for _, actor := range []auth.Actor{admin, everyCompany} {
			if whole := walk(actor, outlook.Query{List: list}); len(whole) == 0 || !slices.Equal(whole, parts) {
				t.Errorf("%s lists\n%v\nfor %s, but its locations list\n%v", list, whole, actor.Role, parts)
			}
		}
		if rows := walk(auth.CommandLine(i.Company("Rival "+string(list)).ID), outlook.Query{List: list}); len(rows) > 0 {
			t.Errorf("another company sees %v", rows)
		}
	}

	i.Must(i.Outlook.CloseDays(t.Context()))
	first := outlook.Query{Page: store.Page{Number: 1, Size: 1}}
	sum := make([]outlook.Level, outlook.DaysBack)
	for _, at := range locations {
		for day, level := range ask(admin, outlook.Query{Location: at, Page: first.Page}).Trend {
			sum[day] = outlook.Level{Date: level.Date, Denied: sum[day].Denied + level.Denied}
		}
	}
	if whole := ask(admin, first).Trend; !slices.Equal(whole, sum) || sum[0].Denied == sum[outlook.DaysBack-1].Denied {
		t.Errorf("the trend is\n%v\nbut its locations sum to\n%v", whole, sum)
	}
}

func BenchmarkOutlook(b *testing.B) {
	i, admin, locations := seed(b, demo.Size{Locations: 1, Units: 1000})
	measure := func(size string, at store.Location) {
		i.Must(i.Outlook.CloseDays(b.Context()))
		for _, list := range []outlook.List{outlook.Losing, outlook.Changed} {
			b.Run(size+"/"+string(list), func(b *testing.B) {
				for b.Loop() {
					_, err := i.Outlook.Outlook(b.Context(), admin, outlook.Query{Location: at, List: list, Page: store.Page{Number: 1, Size: 50}})
					i.Must(err)
				}
			})
		}
	}
	measure("alone", locations[0])
	multiply(i, *benchLocations)
	measure("one of many", locations[0])
	measure("all", store.Location{})
}

// multiply copies the only location's rows past the store, since inventing a million units takes too long.
func multiply(i *apptest.Install, locations int) {
	db, err := sql.Open("sqlite", filepath.Join(i.Config.DataDir, store.FileName)+"?_pragma=synchronous(off)&_pragma=cache_size(-400000)")
	i.Must(err)
	defer db.Close()
	const lately = "at > (SELECT MAX(at) - 2 * 86400e6 FROM events WHERE location_id = 1)"
	for _, table := range [][2]string{
		{"locations", "TRUE"}, {"tenants", "TRUE"}, {"units", "TRUE"}, {"unit_counts", "TRUE"}, {"day_counts", "TRUE"},
		{"ledger_entries", "unit_id IN (SELECT id FROM units WHERE location_id = 1 AND loses_on < '2026-06-19')"},
		{"unit_history", lately}, {"events", lately},
	} {
		var names string
		i.Must(db.QueryRowContext(i.T.Context(), `SELECT group_concat(name) FROM pragma_table_info(?)`, table[0]).Scan(&names))
		values := strings.Split(names, ",")
		for at, name := range values {
			switch name {
			case "id", "location_id", "unit_id", "tenant_id", "history_id":
				values[at] += " + n * 100000"
			case "ulid", "pms_location_code":
				values[at] += " || n"
			case "lock_id":
				values[at] = "NULL"
			}
		}
		_, err := db.ExecContext(i.T.Context(), fmt.Sprintf(`WITH RECURSIVE copies(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n + 1 < ?),
			first AS MATERIALIZED (SELECT * FROM %[1]s WHERE %[2]s) INSERT INTO %[1]s SELECT %[3]s FROM copies CROSS JOIN first`,
			table[0], table[1], strings.Join(values, ", ")), locations)
		i.Must(err)
	}
	_, err = db.ExecContext(i.T.Context(), `DELETE FROM closed_days`)
	i.Must(err)
}
