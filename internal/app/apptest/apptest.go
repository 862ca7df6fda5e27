// Package apptest gives tests a whole install, with a clock that they move by hand.
package apptest

import (
	"crypto/rand"
	"log/slog"
	"strings"
	"testing"

	"hasp/internal/app"
	"hasp/internal/apply"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
	"hasp/internal/identity/account"
	"hasp/internal/identity/permission"
	"hasp/internal/manage/location"
	"hasp/internal/store"
	"hasp/internal/store/storetest"
)

// Password is the password of everyone whom a test adds.
const Password = "correct horse battery"

// Install is an open app on a database of its own.
type Install struct {
	*app.App
	T     testing.TB
	Clock *storetest.Clock
}

// Open returns an empty install whose workers are not started. It is closed when the test ends.
func Open(t testing.TB, options ...func(*app.Config)) *Install {
	t.Helper()
	i := &Install{T: t, Clock: storetest.NewClock()}
	config := app.Config{
		DataDir: t.TempDir(), Clock: i.Clock.Now, PasswordCost: account.Cost{MemoryKiB: 8, Passes: 1},
		Logger: slog.New(slog.NewTextHandler(t.Output(), &slog.HandlerOptions{Level: slog.LevelWarn})),
	}
	if address := storetest.Prepare(t, config.DataDir); store.IsPostgres(address) {
		config.Database = address
	}
	for _, option := range options {
		option(&config)
	}
	var err error
	i.App, err = app.Open(t.Context(), config)
	i.Must(err)
	t.Cleanup(func() { i.Close() })
	return i
}

// Reopen closes the install and opens it again on the same data.
func (i *Install) Reopen() {
	i.T.Helper()
	i.Must(i.Close())
	reopened, err := app.Open(i.T.Context(), i.Config)
	i.Must(err)
	i.App = reopened
}

// Must ends the test on an error.
func (i *Install) Must(err error) {
	i.T.Helper()
	if err != nil {
		i.T.Fatal(err)
	}
}

// Company adds a company.
func (i *Install) Company(name string) domain.Company {
	i.T.Helper()
	company, err := i.Locations.AddCompany(i.T.Context(), name)
	i.Must(err)
	return company
}

// Location adds a location with a gate, in Chicago's time unless a setting such as "timezone=UTC" says otherwise.
func (i *Install) Location(company domain.Company, name string, policy ...string) domain.Location {
	i.T.Helper()
	in := location.NewLocation{Details: location.Details{Name: name}, Gate: "Front gate", Policy: location.PolicyText{"timezone": "America/Chicago"}}
	for _, setting := range policy {
		key, value, _ := strings.Cut(setting, "=")
		in.Policy[key] = value
	}
	at, err := i.Locations.AddLocation(i.T.Context(), permission.CommandLine(company.ID), in)
	i.Must(err)
	return at
}

var names = map[permission.Role]string{permission.Admin: "Ada Okafor", permission.Manager: "Marta Lindqvist", permission.Staff: "Sam Whitlock", permission.Support: "Suki Brandt"}

// User adds a person, limited to the locations if any are given. Support in the zero Company reads every company.
func (i *Install) User(company domain.Company, role permission.Role, limitedTo ...domain.Location) domain.User {
	i.T.Helper()
	in := account.NewUser{
		Email:   string(role) + "." + rand.Text()[:6] + "@example.test",
		Profile: account.Profile{Name: names[role], Role: role, Limited: len(limitedTo) > 0},
	}
	for _, location := range limitedTo {
		in.Locations = append(in.Locations, location.ULID)
	}
	user, err := i.Accounts.AddUser(i.T.Context(), permission.CommandLine(company.ID), in, Password)
	i.Must(err)
	return user
}

// Actor adds a person as User does, and returns them as services know them.
func (i *Install) Actor(company domain.Company, role permission.Role, limitedTo ...domain.Location) permission.Actor {
	i.T.Helper()
	return account.ActorOf(i.User(company, role, limitedTo...), domain.ViaDashboard)
}

// Beside opens the same database again, as another server with a data folder of its own does. It needs PostgreSQL.
func (i *Install) Beside() *Install {
	i.T.Helper()
	storetest.NeedPostgres(i.T)
	config := i.Config
	config.DataDir, config.SecretKey = i.T.TempDir(), storetest.SecretKey
	opened, err := app.Open(i.T.Context(), config)
	i.Must(err)
	other := &Install{App: opened, T: i.T, Clock: i.Clock}
	i.T.Cleanup(func() { other.Close() })
	return other
}

// Apply commits a batch at a location, and ends the test if any of it is refused.
func (i *Install) Apply(at domain.Location, batch apply.Batch) *apply.Plan {
	i.T.Helper()
	batch.Location = at.ID
	plan, err := store.Writing(i.T.Context(), i.DB, func(tx *store.Tx) (*apply.Plan, error) { return apply.RunWhole(tx, batch) })
	i.Must(err)
	return plan
}

// Let adds a standalone unit that is rented to a new tenant with that first name and phone.
func (i *Install) Let(at domain.Location, unit, name, phone string, facts fact.Update) domain.Unit {
	i.T.Helper()
	facts.Occupied = fact.Set(true)
	tenant := apply.Tenant{Details: fact.Details{FirstName: fact.Set(name), Phone: fact.Set(phone)}}
	change := apply.Change{Name: fact.Set(unit), Listed: fact.Set(true), Update: facts, Tenant: fact.Set(tenant)}
	return i.Apply(at, apply.Batch{Changes: []apply.Change{change}}).Results[0].Unit.After
}
