package bench

import (
	"context"
	"database/sql"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/a-h/templ"
	"github.com/go-chi/chi/v5"

	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/manage/unit"
	"hasp/internal/store"
)

const (
	connections = 16
	loadLength  = 3 * time.Second
)

// load fetches addresses in turn on 16 connections for a while, and returns each request's time and how many failed.
func load(cookie string, addresses ...string) (times []time.Duration, failed int) {
	client := &http.Client{
		Transport:     &http.Transport{MaxIdleConnsPerHost: connections},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	defer client.CloseIdleConnections()
	fetch := func(address string) bool {
		request, _ := http.NewRequest(http.MethodGet, address, nil)
		request.Header.Set("Cookie", cookie)
		reply, err := client.Do(request)
		if err != nil {
			return false
		}
		defer reply.Body.Close()
		_, err = io.Copy(io.Discard, reply.Body)
		return err == nil && reply.StatusCode == http.StatusOK
	}

	var mu sync.Mutex
	var next atomic.Int64
	var clients sync.WaitGroup
	end := time.Now().Add(loadLength)
	for range connections {
		clients.Go(func() {
			for began := time.Now(); began.Before(end); began = time.Now() {
				ok := fetch(addresses[int(next.Add(1))%len(addresses)])
				mu.Lock()
				if times = append(times, time.Since(began)); !ok {
					failed++
				}
				mu.Unlock()
			}
		})
	}
	clients.Wait()
	return times, failed
}

func serve(b *testing.B, handler http.Handler) string {
	server := httptest.NewServer(handler)
	b.Cleanup(server.Close)
	return server.URL
}

func BenchmarkThroughput(b *testing.B) {
	e := openEstate(b, "small", 1, unitsPerLocation)
	ours, bare := serve(b, e.router), serve(b, e.floor().bareList())
	var served, floor int
	for range 3 {
		a, failed := load(e.cookie, ours+"/units")
		z, alsoFailed := load(e.cookie, bare+"/units")
		if failed+alsoFailed > 0 {
			b.Fatalf("%d and %d requests failed", failed, alsoFailed)
		}
		served, floor = served+len(a), floor+len(z)
	}
	perSecond := func(n int) float64 { return float64(n) / (3 * loadLength.Seconds()) }
	report("Unit list on 16 connections, against a bare handler",
		fmt.Sprintf("%.2fx (%.0f against %.0f a second)", float64(served)/float64(floor), perSecond(served), perSecond(floor)), "at least 0.5x", 2*served >= floor)
}

// bareList runs the list's queries as prepared SQL, and writes what they give as plain tables.
func (f floor) bareList() http.Handler {
	id := fmt.Sprint(int64(f.locations[0].ID))
	const shown = "u.ulid, u.name, u.access_state, u.access_reason, u.balance_due, u.paid_through_date, u.last_accessed_at"
	var rest []string // of the columns that the list reads
	for _, column := range f.copyOf(`SELECT * FROM units LIMIT 0`).columns {
		if !slices.Contains(strings.Split(shown+", u.name_key, u.sort_key, u.search_text, u.overlocked, u.overlock_changed_at", ", "), "u."+column) {
			rest = append(rest, "u."+column)
		}
	}
	statements := []*sql.Stmt{
		f.prepare(`SELECT * FROM sessions s JOIN users u ON u.id = s.user_id JOIN companies c ON c.id = u.company_id LIMIT 1`),
		f.prepare(`SELECT * FROM locations WHERE id = ` + id),
		f.prepare(`SELECT l.*, c.*, h.run_id FROM pms_connections c JOIN locations l ON l.id = c.location_id
			LEFT JOIN pms_holds h ON h.connection_id = c.id WHERE c.location_id = ` + id),
		f.prepare(`SELECT * FROM zones WHERE location_id = ` + id),
		f.prepare(`SELECT outcome, units FROM unit_counts WHERE location_id = ` + id),
		f.prepare(`SELECT ` + shown + `, t.ulid, t.first_name, t.last_name, ` + strings.Join(rest, ", ") + `,
				l.ulid, l.name, l.country, l.timezone, z.name, k.serial, t.external_id, t.phone, t.email, o.confirmed_at
			FROM units u JOIN locations l ON l.id = u.location_id LEFT JOIN zones z ON z.id = u.zone_id LEFT JOIN locks k ON k.id = u.lock_id
			LEFT JOIN tenants t ON t.id = u.tenant_id LEFT JOIN unit_observations o ON o.unit_id = u.id
			WHERE u.location_id = ` + id + ` AND u.archived_at IS NULL ORDER BY u.sort_key LIMIT 50`),
	}
	const columnsShown = 10
	r := chi.NewRouter()
	r.Handle("/units", templ.Handler(templ.ComponentFunc(func(_ context.Context, w io.Writer) error {
		for _, statement := range statements {
			_, err := scan(statement, func(row []any) {
				for _, value := range row[:min(len(row), columnsShown)] {
					fmt.Fprint(w, "<td>", templ.EscapeString(fmt.Sprint(value)), "</td>")
				}
			})
			if err != nil {
				return err
			}
		}
		return nil
	})))
	return r
}

func BenchmarkListBesideSweeps(b *testing.B) {
	const sweepers = 4
	e := openEstate(b, "", sweepers+1, unitsPerLocation)
	list := serve(b, e.router) + "/units?location=" + e.locations[0].ULID
	idle, _ := load(e.cookie, list)

	var stop atomic.Bool
	var commits atomic.Int64
	var sweeping sync.WaitGroup
	for location := range sweepers {
		sweeping.Go(func() {
			for round := 1; !stop.Load(); round++ {
				e.sweep(location, e.roster(location, round, 10), func() { commits.Add(1) })
			}
		})
	}
	busy, failed := load(e.cookie, list)
	swept := commits.Load()

	u := read(e, func(tx *store.Tx) ([]domain.Unit, error) { return tx.UnitsNamed(e.locations[0].ID, "A100") })[0]
	var maxWaited int64
	for n := range 50 {
		before := commits.Load()
		_, err := e.Units.Do(b.Context(), e.admin, u.ULID, unit.SetOverride(access.Override{Kind: access.ExemptOverride}, fmt.Sprint("Note ", n)), unit.Seen{})
		must(b, err)
		maxWaited = max(maxWaited, commits.Load()-before)
	}
	stop.Store(true)
	sweeping.Wait()

	reportRatio(fmt.Sprintf("Unit list's p99 beside %d sweeps, against idle", swept), percentile(busy, 99), percentile(idle, 99), 3)
	report("Failed requests beside sweeps", fmt.Sprint(failed, " of ", len(busy)), "none", failed == 0)
	report("Sweeps that an override waited for, at worst of 50", fmt.Sprint(maxWaited), "at most 1", maxWaited <= 1)
}
