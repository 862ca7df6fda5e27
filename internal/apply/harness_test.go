package apply_test

import (
	"context"
	"database/sql"
	"testing"
	"time"

	"hasp/internal/apply"
	"hasp/internal/base/civil"
	"hasp/internal/base/fault"
	"hasp/internal/base/money"
	"hasp/internal/base/seeded"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/domain/fact"
	"hasp/internal/store"
	"hasp/internal/store/storetest"
)

func TestMain(m *testing.M) { seeded.Run(m, 25) }

var (
	staff   = domain.Source{}
	partner = domain.Source{Type: domain.Push, Identifier: "partner"}
	pms     = domain.Source{Type: domain.Pull, Identifier: "pms"}

	yes, no = fact.Set(true), fact.Set(false)
	overdue = fact.Update{Balance: amount("150"), PaidThrough: date("2026-04-30")}
	paidUp  = fact.Update{Balance: amount("0"), PaidThrough: date("2026-06-30")}
)

func amount(s string) fact.Value[money.Amount] { return fact.Set(money.MustParse(s)) }
func date(s string) fact.Value[civil.Date]     { return fact.Set(civil.MustParse(s)) }

func person(first, last, phone string) fact.Details {
	return fact.Details{FirstName: fact.Set(first), LastName: fact.Set(last), Phone: fact.Set(phone)}
}

// listed is a source's report of a unit, whose id is its name behind a #.
func listed(name string, update fact.Update) apply.Change {
	return apply.Change{ExternalID: "#" + name, Name: fact.Set(name), Listed: yes, Update: update}
}

// rented is listed, with a tenant whom the source knows by an id.
func rented(name, tenant string, update fact.Update) apply.Change {
	c := listed(name, update)
	c.Occupied, c.Tenant = yes, fact.Set(apply.Tenant{ExternalID: tenant})
	return c
}

// typed is staff's report of a rented unit.
func typed(name string, tenant apply.Tenant, update fact.Update) apply.Change {
	update.Occupied = yes
	return apply.Change{Name: fact.Set(name), Listed: yes, Update: update, Tenant: fact.Set(tenant)}
}

type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

// site is one gated location with blanket delinquency on and a PMS connected.
type site struct {
	t        failer
	db       *store.DB
	clock    *storetest.Clock
	location domain.Location
	ungated  domain.Zone
	locks    []domain.LockID
}

func newSite(t *testing.T) *site {
	t.Parallel()
	clock := storetest.NewClock()
	return openSite(t, storetest.Open(t, clock.Now), clock)
}

func openSite(t failer, db *store.DB, clock *storetest.Clock) *site {
	s := &site{t: t, db: db, clock: clock}
	s.write(func(tx *store.Tx) error {
		company := domain.Company{Name: "Sample Storage"}
		s.must(tx.InsertCompany(&company))
		s.location = domain.Location{CompanyID: company.ID, Name: "Maple Road", Country: "US", Policy: access.DefaultPolicy()}
		s.location.Policy.BlanketDelinquency = true
		s.must(tx.InsertLocation(&s.location, domain.Author{}))
		gated := domain.Zone{LocationID: s.location.ID, Name: "Main", IsDefault: true}
		s.ungated = domain.Zone{LocationID: s.location.ID, Name: "Yard"}
		s.must(tx.InsertZone(&gated))
		s.must(tx.InsertZone(&s.ungated))
		for _, serial := range []string{"L0", "L1", "gate"} {
			lock := domain.Lock{CompanyID: company.ID, LocationID: s.location.ID, Serial: serial, SealedKey: []byte{0}}
			s.must(tx.InsertLock(&lock))
			s.locks = append(s.locks, lock.ID)
		}
		return tx.InsertEntryPoint(&domain.EntryPoint{LocationID: s.location.ID, Type: domain.Gate, LockID: s.locks[2], Zones: []domain.ZoneID{gated.ID}})
	})
	s.run(apply.Batch{Source: pms, Connect: true, Reads: fact.All})
	return s
}

func (s *site) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatalf("%v", err)
	}
}

func (s *site) write(fn func(*store.Tx) error) {
	s.t.Helper()
	s.must(s.db.Write(context.Background(), fn))
}

func read[T any](s *site, fn func(*store.Tx) (T, error)) T {
	s.t.Helper()
	value, err := store.Reading(context.Background(), s.db, fn)
	s.must(err)
	return value
}

// try applies a batch a second after the last one.
func (s *site) try(b apply.Batch) (*apply.Plan, error) {
	s.clock.Advance(time.Second)
	b.Location, b.Author = s.location.ID, domain.Author{Name: "Tester", Via: domain.ViaDashboard}
	return store.Writing(context.Background(), s.db, func(tx *store.Tx) (*apply.Plan, error) { return apply.Run(tx, b) })
}

func (s *site) run(b apply.Batch) *apply.Plan {
	s.t.Helper()
	plan, err := s.try(b)
	s.must(err)
	return plan
}

func (s *site) say(source domain.Source, changes ...apply.Change) *apply.Plan {
	s.t.Helper()
	plan := s.run(apply.Batch{Source: source, Changes: changes})
	s.must(plan.Refusal())
	return plan
}

func (s *site) sweep(began time.Time, changes ...apply.Change) *apply.Plan {
	s.t.Helper()
	return s.run(apply.Batch{Source: pms, Roster: true, ObservedAt: began, Changes: changes})
}

// moment returns a time that is after everything so far and before whatever follows.
func (s *site) moment() time.Time {
	s.clock.Advance(time.Second)
	return s.clock.Now()
}

func (s *site) unit(name string) domain.Unit {
	s.t.Helper()
	units := read(s, func(tx *store.Tx) ([]domain.Unit, error) { return tx.UnitsNamed(s.location.ID, name) })
	if len(units) != 1 {
		s.t.Fatalf("%d units are named %s", len(units), name)
	}
	return units[0]
}

func (s *site) edit(name string, c apply.Change) *apply.Plan {
	s.t.Helper()
	c.Unit = s.unit(name).ID
	return s.say(staff, c)
}

func (s *site) letIn(name string, until time.Time) {
	s.t.Helper()
	s.edit(name, apply.Change{Override: fact.Set(access.Override{Kind: access.ExemptOverride, Until: until}), Note: "Collecting medicine"})
}

func (s *site) overrideOfA1() (o domain.Override) {
	s.t.Helper()
	id := s.unit("A1").ID
	s.write(func(tx *store.Tx) error {
		var ended sql.NullInt64
		err := tx.SQL().QueryRow(`SELECT kind, note, author_name, COALESCE(access_state_before, ''), COALESCE(access_state_after, ''), ended_at,
			COALESCE(revoke_reason, '') FROM unit_overrides WHERE unit_id = $1 ORDER BY id DESC LIMIT 1`, id).
			Scan(&o.Kind, &o.Note, &o.AuthorName, &o.StateBefore, &o.StateAfter, &ended, &o.RevokeReason)
		if ended.Valid {
			o.EndedAt = time.UnixMicro(ended.Int64).UTC()
		}
		return err
	})
	return o
}

func (s *site) expect(name string, want access.Outcome) {
	s.t.Helper()
	if got := s.unit(name).Decision.Outcome; got != want {
		s.t.Fatalf("%s is %s, want %s", name, got, want)
	}
}

func (s *site) expectRefusal(source domain.Source, c apply.Change, code string) {
	s.t.Helper()
	plan := s.run(apply.Batch{Source: source, Changes: []apply.Change{c}})
	if refusal, ok := fault.As(plan.Refusal()); !ok || refusal.Code != code || len(plan.Units) > 0 {
		s.t.Fatalf("got refusal %v and %d changes, want %s and none", plan.Refusal(), len(plan.Units), code)
	}
}
