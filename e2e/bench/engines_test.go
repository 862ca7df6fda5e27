package bench

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"hasp/internal/apply"
	"hasp/internal/base/money"
	"hasp/internal/domain/fact"
	"hasp/internal/store"
	"hasp/internal/store/storetest"
)

const writers = 8

// BenchmarkEngines measures how fast each engine takes writes to different locations.
func BenchmarkEngines(b *testing.B) {
	openEstate(b, "", writers, unitsPerLocation).reportWrites("SQLite")
	if os.Getenv(storetest.PostgresEnv) != "" {
		openEstate(b, "", writers, unitsPerLocation, onPostgres(b)).reportWrites("PostgreSQL")
	}
}

func (e *estate) reportWrites(engine string) {
	single := flatOut(func(location, round int) {
		err := e.DB.Write(e.b.Context(), func(tx *store.Tx) error {
			_, err := apply.RunWhole(tx, apply.Batch{Location: e.locations[location].ID, Source: source, Changes: []apply.Change{
				{ExternalID: fmt.Sprint("U", round%e.units), Update: fact.Update{Balance: fact.Set(money.FromCents(int64(round)))}},
			}})
			return err
		})
		if err != nil {
			e.b.Error(err)
		}
	})
	for location := range writers {
		e.sweep(location, e.roster(location, 0, 0))
	}
	sweeps := flatOut(func(location, round int) { e.sweep(location, e.roster(location, round, 1)) })
	fmt.Fprintf(table, "%s, 8 writers: one unit's change\t%.0f a second\n", engine, single)
	fmt.Fprintf(table, "%s, 8 writers: a 1,000-unit sweep with 1%% changed\t%.0f a second\n", engine, sweeps)
}

// flatOut runs a writer for each location for a while, and returns how many writes were made each second.
func flatOut(write func(location, round int)) float64 {
	var done atomic.Int64
	var running sync.WaitGroup
	began := time.Now()
	for location := range writers {
		running.Go(func() {
			for round := 1; time.Since(began) < loadLength; round++ {
				write(location, round)
				done.Add(1)
			}
		})
	}
	running.Wait()
	return float64(done.Load()) / time.Since(began).Seconds()
}

func BenchmarkPostgresPages(b *testing.B) {
	storetest.NeedPostgres(b)
	const locations = 5
	postgres, sqlite := openEstate(b, "pages", locations, unitsPerLocation, onPostgres(b)), openEstate(b, "pages", locations, unitsPerLocation)
	_, err := postgres.DB.Writer().Exec(`VACUUM ANALYZE`)
	must(b, err)
	subjects := map[*estate]subject{postgres: postgres.subjects()[1], sqlite: sqlite.subjects()[1]}
	for _, page := range slices.Concat(acrossLocations, []string{
		"/?location={location}", "/units?location={location}", "/attention?location={location}", "/locations/{location}/walk",
		"/units/{unit}", "/units/{unit}/history", "{tenant}", "/api/v2/access",
	}) {
		get := func(e *estate) func(int) {
			s := subjects[e]
			path := strings.NewReplacer("{location}", s.location, "{unit}", s.unit, "{tenant}", s.tenant).Replace(page)
			if !strings.HasPrefix(page, "/api/") {
				s.tenantToken = ""
			}
			return func(int) { e.get(path, s.tenantToken) }
		}
		took, floor := medians(31, get(postgres), get(sqlite))
		reportRatio(page+", PostgreSQL against SQLite", took, floor, 3)
	}
}
