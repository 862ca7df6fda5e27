package api_test

import (
	"fmt"
	"net/http/httptest"
	"strings"
	"testing"

	"hasp/internal/app"
	"hasp/internal/app/apptest"
	"hasp/internal/apply"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
	"hasp/internal/identity/apitoken"
	"hasp/internal/identity/permission"
	"hasp/internal/manage/location"
	"hasp/internal/store"
	"hasp/web"
	"hasp/web/api/apitest"
)

// world is a company with one gated location in Chicago, at 13:00 there on 15 June 2026.
// Its client holds a token with every scope.
type world struct {
	*apptest.Install
	apitest.Client
	company domain.Company
	north   domain.Location
}

func newWorld(t testing.TB, options ...func(*app.Config)) *world {
	if t, ok := t.(*testing.T); ok {
		t.Parallel()
	}
	w := &world{Install: apptest.Open(t, options...)}
	server := httptest.NewServer(web.Router(w.App, nil))
	t.Cleanup(server.Close)
	w.Client = apitest.Client{T: t, URL: server.URL}
	w.company = w.Company("Harbor Storage")
	w.north = w.site("north")
	w.Client = w.partner(apitoken.Scopes)
	return w
}

// site adds a location whose code is its name.
func (w *world) site(code string, policy ...string) domain.Location {
	at := w.Location(w.company, code, policy...)
	w.Must(w.Locations.EditLocation(w.Client.T.Context(), w.operator(), at.ULID, location.Details{Name: code, Code: code}, ""))
	return at
}

func (w *world) operator() permission.Actor { return permission.CommandLine(w.company.ID) }

func (w *world) partner(scopes []apitoken.Scope, limitedTo ...domain.Location) apitest.Client {
	spec := apitoken.Spec{Name: "Keystone", Limited: len(limitedTo) > 0}
	for _, scope := range scopes {
		spec.Scopes = append(spec.Scopes, string(scope))
	}
	for _, at := range limitedTo {
		spec.Locations = append(spec.Locations, at.ULID)
	}
	_, plain, err := w.Tokens.Add(w.Client.T.Context(), w.operator(), spec)
	w.Must(err)
	return w.With(plain)
}

// rival returns a token of another company.
func (w *world) rival() apitest.Client {
	other := *w
	other.company = w.Company("Rival Storage")
	other.site("north")
	return other.partner(apitoken.Scopes)
}

func bulk(items ...string) string { return `{"units": [{` + strings.Join(items, "}, {") + `}]}` }

// push sends one unit's fields, and returns its path.
func (w *world) push(id string, fields ...string) string {
	w.Client.T.Helper()
	item := strings.Join(append([]string{fmt.Sprintf(`"crm_unit_id": %q`, id)}, fields...), ", ")
	return "/units/" + w.Send("PATCH /units", bulk(item)).Is(200).At("data.results.0.unit_id")
}

func rentedBy(id string) string { return fmt.Sprintf(`"occupied": true, "pms_tenant_id": %q`, id) }

func at(code string) string { return fmt.Sprintf(`"external_location_code": %q`, code) }

func idOf(path string) string { return path[strings.LastIndex(path, "/")+1:] }

func read[T any](w *world, query func(*store.Tx) (T, error)) T {
	w.Client.T.Helper()
	value, err := store.Reading(w.Client.T.Context(), w.DB, query)
	w.Must(err)
	return value
}

func (w *world) write(fn func(*store.Tx) error) {
	w.Client.T.Helper()
	w.Must(w.DB.Write(w.Client.T.Context(), fn))
}

func (w *world) unit(path string) domain.Unit {
	return read(w, func(tx *store.Tx) (domain.Unit, error) { return tx.Unit(domain.Everything, idOf(path)) })
}

// run applies a batch from a source other than the API.
func (w *world) run(batch apply.Batch) (plan *apply.Plan) {
	w.Client.T.Helper()
	w.write(func(tx *store.Tx) (err error) {
		plan, err = apply.RunWhole(tx, batch)
		return err
	})
	return plan
}

// seed adds a unit that Ada Lovell rents, as staff or a PMS would. It returns the paths of the unit and tenant.
func (w *world) seed(source domain.SourceType, where domain.Location, name string) (unit, tenant string) {
	ada := apply.Tenant{Details: fact.Details{FirstName: fact.Set("Ada"), LastName: fact.Set("Lovell"), Phone: fact.Set("+12025550143")}}
	batch := apply.Batch{Location: where.ID}
	change := apply.Change{Name: fact.Set(name), Listed: fact.Set(true), Update: fact.Update{Occupied: fact.Set(true)}}
	if source == domain.Pull {
		batch.Source, batch.Connect, batch.Reads = domain.Source{Type: domain.Pull, Identifier: "pms"}, true, fact.All
		change.ExternalID, ada.ExternalID = "pms-"+name, "pms-ada"
	}
	change.Tenant = fact.Set(ada)
	batch.Changes = []apply.Change{change}
	made := w.run(batch).Results[0].Unit
	return "/units/" + made.After.ULID, "/tenants/" + made.TenantAfter.ULID
}

// fitLock pairs a unit with the lock of that serial, and returns the lock and its key.
func (w *world) fitLock(path, serial string) (lock domain.Lock, key string) {
	unit := w.unit(path)
	w.write(func(tx *store.Tx) (err error) {
		lock, err = w.Locksmith.FindOrAdd(tx, domain.Location{ID: unit.LocationID, CompanyID: unit.CompanyID}, serial)
		return err
	})
	w.run(apply.Batch{Location: unit.LocationID, Changes: []apply.Change{{Unit: unit.ID, Lock: fact.Set(lock.ID)}}})
	plain, err := w.Locksmith.Key(lock)
	w.Must(err)
	return lock, string(plain)
}

func (w *world) runs() []domain.SyncRun {
	return read(w, func(tx *store.Tx) ([]domain.SyncRun, error) { return tx.SyncRuns(w.north.ID, store.RunFilter{}, 100) })
}

func (w *world) lastRun() string {
	run := w.runs()[0]
	return fmt.Sprintf("%s by %s %s, %d of %d refused", run.Mechanism, run.Trigger, run.Status, run.Refused, run.Total)
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}
