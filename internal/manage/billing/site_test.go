package billing_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"hasp/internal/app/apptest"
	"hasp/internal/apply"
	"hasp/internal/base/civil"
	"hasp/internal/base/fault"
	"hasp/internal/base/money"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
	"hasp/internal/domain/rent"
	"hasp/internal/identity/permission"
	"hasp/internal/manage/billing"
	"hasp/internal/manage/unit"
	"hasp/internal/ops/integrity"
	"hasp/internal/report/comingup"
	"hasp/internal/report/ledger"
	"hasp/internal/store"
)

var (
	day     = civil.MustParse
	amount  = money.MustParse
	monthly = rent.Terms{Rent: amount("84"), Period: rent.Monthly}
)

// site is a location in Chicago with three empty units, on 15 June 2026.
type site struct {
	*apptest.Install
	location domain.Location
	manager  permission.Actor
}

func newSite(t *testing.T, policy ...string) *site {
	t.Parallel()
	s := &site{Install: apptest.Open(t)}
	company := s.Company("Sample Storage")
	s.location, s.manager = s.Location(company, "Maple Road", policy...), s.Actor(company, permission.Manager)
	var batch apply.Batch
	for _, name := range []string{"A1", "B204", "C3"} {
		batch.Changes = append(batch.Changes, apply.Change{Name: fact.Set(name), Listed: fact.Set(true)})
	}
	s.run(batch)
	return s
}

func (s *site) run(b apply.Batch) {
	s.T.Helper()
	b.Location = s.location.ID
	s.Must(s.DB.Write(s.T.Context(), func(tx *store.Tx) error {
		_, err := apply.RunWhole(tx, b)
		return err
	}))
}

func read[T any](s *site, fn func(*store.Tx) (T, error)) T {
	s.T.Helper()
	value, err := store.Reading(s.T.Context(), s.DB, fn)
	s.Must(err)
	return value
}

func (s *site) unit(name string) domain.Unit {
	return read(s, func(tx *store.Tx) ([]domain.Unit, error) { return tx.UnitsNamed(s.location.ID, name) })[0]
}

func (s *site) tenantOf(name string) domain.Tenant {
	id := s.unit(name).TenantID
	return read(s, func(tx *store.Tx) (domain.Tenant, error) { return tx.TenantByID(id) })
}

func (s *site) try(name string, action unit.Action) error {
	_, err := s.Units.Do(s.T.Context(), s.manager, s.unit(name).ULID, action, unit.Seen{})
	return err
}

func (s *site) do(name string, action unit.Action) {
	s.T.Helper()
	s.Must(s.try(name, action))
}

func (s *site) refused(err error, kind fault.Kind) {
	s.T.Helper()
	if !fault.Is(err, kind) {
		s.T.Fatalf("got %v, want a refusal of kind %d", err, kind)
	}
}

func moveIn(on string) unit.Action {
	ines := fact.Details{FirstName: fact.Set("Ines"), LastName: fact.Set("Varga"), Phone: fact.Set("+12025550143")}
	return unit.MoveIn("", ines, fact.Update{MoveIn: fact.Set(day(on))})
}

// let moves a new tenant in on 15 June at 84 a month.
func (s *site) let(name, paid string) {
	s.T.Helper()
	s.do(name, billing.WithRent(moveIn("2026-06-15"), billing.FirstRent{Terms: monthly, Paid: amount(paid)}))
}

func payment(a string) unit.Action {
	return billing.Record(billing.Entry{Kind: rent.Payment, Amount: amount(a)})
}

// jump sets the clock to a time at the facility, and does not catch up.
func (s *site) jump(local string) {
	at, err := time.ParseInLocation(time.DateTime, local, s.location.Policy.Zone)
	s.Must(err)
	s.Clock.Set(at)
}

// at is jump on a running server, which must leave everything sound.
func (s *site) at(local string) {
	s.T.Helper()
	s.jump(local)
	s.Must(s.CatchUp(s.T.Context()))
	if report, err := integrity.Check(s.T.Context(), s.DB); err != nil || len(report.Problems) > 0 {
		s.T.Fatalf("at %s the check found %v, %v", local, report.Problems, err)
	}
}

func (s *site) equal(got any, want string) {
	s.T.Helper()
	if got := strings.TrimSpace(fmt.Sprint(got)); got != want {
		s.T.Fatalf("got  %s\nwant %s", got, want)
	}
}

// expect compares a unit's outcome, balance and paid-through date.
func (s *site) expect(name, want string) {
	s.T.Helper()
	u := s.unit(name)
	s.equal(fmt.Sprint(u.Decision.Outcome, u.Balance, u.PaidThrough), want)
}

func (s *site) statement(name string) ledger.Statement {
	st, err := s.Ledgers.Statement(s.T.Context(), s.manager, s.unit(name).ULID, domain.Page{Number: 1, Size: 50})
	s.Must(err)
	return st
}

// ledger returns the kinds of a unit's entries, oldest first.
func (s *site) ledger(name string) (kinds string) {
	for _, e := range s.statement(name).Entries {
		kinds = string(e.Kind) + " " + kinds
	}
	return kinds
}

func (s *site) outlook(list comingup.List) *comingup.Outlook {
	o, err := s.ComingUp.Outlook(s.T.Context(), s.manager, comingup.Query{List: list, Page: domain.Page{Number: 1, Size: 50}})
	s.Must(err)
	return o
}

func (s *site) comingUp(list comingup.List) string {
	s.T.Helper()
	o := s.outlook(list)
	if o.Total != len(o.Turns) {
		s.T.Fatalf("%d are counted, but %d listed", o.Total, len(o.Turns))
	}
	var sentences []string
	for _, turn := range o.Turns {
		sentences = append(sentences, turn.Sentence)
	}
	return strings.Join(sentences, "; ")
}
