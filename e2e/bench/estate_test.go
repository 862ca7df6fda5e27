package bench

import (
	"cmp"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"hasp/internal/app"
	"hasp/internal/app/apptest"
	"hasp/internal/apply"
	"hasp/internal/base/civil"
	"hasp/internal/base/money"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
	"hasp/internal/identity/account"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
	"hasp/internal/store/storetest"
	"hasp/web"
)

const (
	unitsPerLocation = 1000
	adminEmail       = "admin@example.test"
)

var source = domain.Source{Type: domain.Pull, Identifier: "benchmark"}

// estate is one company. Its locations sync from a PMS, apart from the units that staff let themselves.
type estate struct {
	*apptest.Install
	b         *testing.B
	units     int // that sync, at each location
	admin     permission.Actor
	locations []domain.Location
	router    http.Handler
	cookie    string
}

// openEstate builds an estate through the apply line. One that has a name is furnished, and in
// a folder named by HASP_BENCH_DATA it is kept for the next run. Without a name, every unit syncs.
func openEstate(b *testing.B, name string, locations, units int, options ...func(*app.Config)) *estate {
	e := &estate{b: b, units: units}
	if name != "" {
		e.units -= units / 10
	}
	e.Install = apptest.Open(b, append([]func(*app.Config){func(c *app.Config) {
		c.Clock, c.APIRate, c.Database = time.Now, 1<<30, ""
		c.DataDir = b.TempDir()
		if kept := os.Getenv("HASP_BENCH_DATA"); kept != "" && name != "" {
			c.DataDir = filepath.Join(kept, fmt.Sprintf("%s-furnished-%dx%d", name, locations, units))
		}
	}}, options...)...)

	company, err := e.Locations.FindCompany(b.Context(), "")
	if err != nil {
		company = e.Company("Benchmark Storage")
		admin := account.NewUser{Email: adminEmail, Profile: account.Profile{Role: permission.Admin}}
		_, err := e.Accounts.AddUser(b.Context(), permission.CommandLine(company.ID), admin, apptest.Password)
		must(b, err)
	}
	e.admin = permission.CommandLine(company.ID)
	e.locations = read(e, func(tx *store.Tx) ([]domain.Location, error) { return tx.Locations(e.admin.Scope, domain.Page{}) })
	for n := len(e.locations); n < locations; n++ {
		e.locations = append(e.locations, e.Location(company, fmt.Sprint("Site ", n+1), "grace_period_days=5", "blanket_delinquency=true"))
		if name != "" {
			e.furnish(n, units-e.units)
		} else if units > 0 {
			e.sweep(n, e.roster(n, 0, 0))
		}
	}
	must(b, e.CatchUp(b.Context()))

	e.router = web.Router(e.App, nil)
	signIn := httptest.NewRequest(http.MethodPost, "/login", strings.NewReader(url.Values{"email": {adminEmail}, "password": {apptest.Password}}.Encode()))
	signIn.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	reply := httptest.NewRecorder()
	e.router.ServeHTTP(reply, signIn)
	e.cookie, _, _ = strings.Cut(reply.Header().Get("Set-Cookie"), ";")
	return e
}

// warm has the system cache the database file. Another process reads it, since closing it here would drop SQLite's locks.
func (e *estate) warm() {
	if err := exec.Command("cat", filepath.Join(e.Config.DataDir, store.FileName)).Run(); err != nil {
		e.b.Log("the file may not be in the system's cache:", err)
	}
}

func read[T any](e *estate, query func(*store.Tx) (T, error)) T {
	value, err := store.Reading(e.b.Context(), e.DB, query)
	must(e.b, err)
	return value
}

// person numbers the tenant of a unit across the estate. One tenant in ten has two units.
func (e *estate) person(location, unit int) int {
	if unit%10 == 9 {
		unit--
	}
	return location*e.units + unit
}

// Nothing is ever sent to these phones, which count upwards through an exchange that is not assigned.
func phoneOf(person int) string    { return fmt.Sprintf("+1%03d555%04d", 201+person/10000, person%10000) }
func emailOf(person int) string    { return fmt.Sprintf("tenant%d@example.test", person) }
func tenantIDOf(person int) string { return fmt.Sprint("T", person) }

// roster is a location's units: about one in eight vacant, one in twelve late, and a few flagged.
// In each later round, that percentage of them change their balance.
func (e *estate) roster(location, round, percentChanged int) []apply.Change {
	today := civil.Of(time.Now(), time.UTC)
	changes := make([]apply.Change, e.units)
	for i := range changes {
		person, late, cents := e.person(location, i), i%12 == 5, int64(0)
		paidThrough := today.AddDays(1 + i%28)
		if late {
			cents, paidThrough = 9900, today.AddDays(-1-i%30)
		}
		if i%100 < percentChanged {
			cents += int64(round) * 100
		}
		c := apply.Change{ExternalID: fmt.Sprint("U", i), Name: fact.Set(fmt.Sprintf("%c%d", 'A'+i%8, 100+i/8)), Listed: fact.Set(true)}
		c.Occupied, c.Balance, c.Unrentable = fact.Set(i%8 != 3), fact.Set(money.FromCents(cents)), fact.Set(i%200 == 3)
		if i%8 != 3 {
			c.MoveIn, c.PaidThrough = fact.Set(civil.MustParse("2024-01-01").AddDays(i%700)), fact.Set(paidThrough)
			c.Lockout, c.Auction = fact.Set(i%60 == 5), fact.Set(i%240 == 5)
			c.Tenant = fact.Set(apply.Tenant{ExternalID: tenantIDOf(person), Details: fact.Details{
				FirstName: fact.Set(spell(person % 331)), LastName: fact.Set(spell(person%4999) + "son"),
				Phone: fact.Set(phoneOf(person)), Email: fact.Set(emailOf(person)),
			}})
		}
		changes[i] = c
	}
	return changes
}

// spell makes a name of a number.
func spell(n int) string {
	syllables := strings.Fields("ba de fi go hu ka le mi no pu ra se ti vo wu ya zel")
	name := ""
	for n += len(syllables); n > 0; n /= len(syllables) {
		name += syllables[n%len(syllables)]
	}
	return strings.ToUpper(name[:1]) + name[1:]
}

// sweep applies a roster, and calls each hook once it has committed.
func (e *estate) sweep(location int, roster []apply.Change, committed ...func()) (plan *apply.Plan) {
	err := e.DB.WriteBulk(e.b.Context(), func(tx *store.Tx) (err error) {
		plan, err = apply.RunWhole(tx, apply.Batch{
			Location: e.locations[location].ID, Author: domain.Author{Name: "PMS", Via: domain.ViaSweep},
			Source: source, Connect: true, Reads: fact.All, Roster: true, ObservedAt: tx.Now, Changes: roster,
		})
		return err
	})
	for _, hook := range committed {
		hook()
	}
	if err != nil {
		e.b.Error(err)
	}
	return plan
}

// get answers a request in process, signed in as the admin unless a bearer token is given.
func (e *estate) get(path, bearer string) string {
	request := httptest.NewRequest(http.MethodGet, path, nil)
	if bearer == "" {
		request.Header.Set("Cookie", e.cookie)
	} else {
		request.Header.Set("Authorization", "Bearer "+bearer)
	}
	reply := httptest.NewRecorder()
	if e.router.ServeHTTP(reply, request); reply.Code != http.StatusOK {
		e.b.Fatalf("%s answered %d: %.300s", path, reply.Code, cmp.Or(reply.Header().Get("Location"), reply.Body.String()))
	}
	return reply.Body.String()
}

// post sends a form as the admin, and returns the reply's body.
func (e *estate) post(path string, form url.Values, status int) string {
	request := httptest.NewRequest(http.MethodPost, path, strings.NewReader(form.Encode()))
	request.Header = http.Header{"Cookie": {e.cookie}, "Content-Type": {"application/x-www-form-urlencoded"}}
	reply := httptest.NewRecorder()
	if e.router.ServeHTTP(reply, request); reply.Code != status {
		e.b.Fatalf("%s answered %d: %.300s", path, reply.Code, reply.Body)
	}
	return reply.Body.String()
}

// onPostgres is an option of openEstate.
func onPostgres(b *testing.B) func(*app.Config) {
	return func(c *app.Config) {
		c.DataDir = b.TempDir()
		c.Database = storetest.Prepare(b, c.DataDir)
	}
}
