package keys_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"hasp/internal/apply"
	"hasp/internal/base/civil"
	"hasp/internal/base/crypt"
	"hasp/internal/base/money"
	"hasp/internal/deliver/keys"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/domain/fact"
	"hasp/internal/domain/keyring"
	"hasp/internal/identity/locksmith"
	"hasp/internal/store"
	"hasp/internal/store/storetest"
)

// site has a gate to both zones, a door to the upper one, and a hatch with no lock.
// Its one tenant rents A1 (ground, with a lock) and B1 (upper, without).
type site struct {
	*testing.T
	db       *store.DB
	clock    *storetest.Clock
	smith    locksmith.Locksmith
	location domain.Location
	tenant   domain.Tenant
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (s *site) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func newSite(t *testing.T) *site {
	s := &site{T: t, clock: storetest.NewClock(), smith: locksmith.New(crypt.NewKey())}
	s.db = storetest.Open(t, s.clock.Now)
	s.check(s.db.Write(t.Context(), func(tx *store.Tx) error {
		company := domain.Company{Name: "Acme"}
		s.check(tx.InsertCompany(&company))
		s.location = domain.Location{CompanyID: company.ID, Name: "North", Country: "US", Policy: access.DefaultPolicy()}
		s.check(tx.InsertLocation(&s.location, domain.Author{}))
		ground := domain.Zone{LocationID: s.location.ID, Name: "Ground", IsDefault: true}
		upper := domain.Zone{LocationID: s.location.ID, Name: "Upper", AccessStart: "06:00", AccessEnd: "22:00"}
		s.check(tx.InsertZone(&ground))
		s.check(tx.InsertZone(&upper))
		lock := func(serial string) domain.LockID { return must(s.smith.FindOrAdd(tx, s.location, serial)).ID }
		for _, point := range []domain.EntryPoint{
			{Name: "Gate", LockID: lock("G"), Zones: []domain.ZoneID{ground.ID, upper.ID}},
			{Name: "Door", LockID: lock("D"), Zones: []domain.ZoneID{upper.ID}},
			{Name: "Hatch", Zones: []domain.ZoneID{ground.ID}},
		} {
			point.LocationID, point.Type = s.location.ID, domain.Gate
			s.check(tx.InsertEntryPoint(&point))
		}
		listed, rented, ada := fact.Set(true), fact.Update{Occupied: fact.Set(true)}, fact.Set(apply.Tenant{Group: "ada"})
		plan, err := apply.RunWhole(tx, apply.Batch{Location: s.location.ID, Changes: []apply.Change{
			{Name: fact.Set("A1"), Listed: listed, Update: rented, Tenant: ada, Lock: fact.Set(lock("A1"))},
			{Name: fact.Set("B1"), Listed: listed, Update: rented, Tenant: ada, Zone: fact.Set(upper.ID)},
			{Name: fact.Set("A2"), Listed: listed, Lock: fact.Set(lock("A2"))},
			{Name: fact.Set("A3"), Listed: listed, Update: rented, Lock: fact.Set(lock("A3"))},
		}})
		s.check(err)
		s.tenant = *plan.Results[0].Unit.TenantAfter
		return nil
	}))
	return s
}

func (s *site) change(name string, c apply.Change) {
	c.Name = fact.Set(name)
	must(store.Writing(s.Context(), s.db, func(tx *store.Tx) (*apply.Plan, error) {
		return apply.RunWhole(tx, apply.Batch{Location: s.location.ID, Changes: []apply.Change{c}})
	}))
}

func (s *site) ring() keyring.Ring {
	return must(store.Reading(s.Context(), s.db, func(tx *store.Tx) (keyring.Ring, error) { return keys.OfTenant(tx, s.tenant, tx.Now) }))
}

func (s *site) expect(ring keyring.Ring, want ...string) {
	s.Helper()
	describe := func(name string, k keyring.Key) string {
		if !k.Held() {
			return name + " " + string(k.Withheld) + k.Lock.Serial
		}
		return name + " until " + k.ExpiresAt.Format("15:04")
	}
	var got []string
	for _, u := range ring.Units {
		got = append(got, describe(u.Unit.Name, u.Key))
	}
	for _, g := range ring.Gates {
		got = append(got, fmt.Sprint(describe(g.EntryPoint.Name, g.Key), " zones=", len(g.Zones), " ", g.Through))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		s.Error(diff)
	}
}

func TestUnitAndGateKeysAreIndependent(t *testing.T) {
	s := newSite(t)
	s.expect(s.ring(), "A1 until 02:00", "B1 no_lock",
		"Door until 02:00 zones=1 [B1]", "Gate until 02:00 zones=2 [A1 B1]", "Hatch no_lock zones=1 [A1]")

	s.change("B1", apply.Change{Update: fact.Update{Lockout: fact.Set(true)}})
	s.expect(s.ring(), "A1 until 02:00", "B1 not_permitted",
		"Door not_permitted zones=1 [B1]", "Gate until 02:00 zones=1 [A1]", "Hatch no_lock zones=1 [A1]")

	s.change("A1", apply.Change{Listed: fact.Set(false)})
	s.expect(s.ring(), "B1 not_permitted",
		"Door not_permitted zones=1 [B1]", "Gate not_permitted zones=2 [B1]", "Hatch no_units_there zones=1 []")
}

func TestKeyDoesNotOutliveItsDecision(t *testing.T) {
	s := newSite(t)
	owing := apply.Change{Update: fact.Update{Balance: fact.Set(money.MustParse("80")), PaidThrough: fact.Set(civil.MustParse("2026-06-15"))}}
	s.change("A1", owing)
	s.expect(s.ring(), "A1 until 00:00", "B1 no_lock",
		"Door until 02:00 zones=1 [B1]", "Gate until 02:00 zones=2 [A1 B1]", "Hatch no_lock zones=1 [A1]")

	s.change("B1", owing)
	s.clock.Advance(6 * time.Hour) // midnight, and the clock has not yet decided again
	s.expect(s.ring(), "A1 decision_due", "B1 decision_due",
		"Door decision_due zones=1 [B1]", "Gate decision_due zones=2 [A1 B1]", "Hatch no_lock zones=1 [A1]")
}

func TestStaffGetTheUnitsThatTheirRoleOpens(t *testing.T) {
	s := newSite(t)
	ring := must(store.Reading(t.Context(), s.db, func(tx *store.Tx) (keyring.Ring, error) {
		return keys.OfStaff(tx, s.location.ID, access.StaffRole{AllowVacant: true}, tx.Now, keys.Filter{})
	}))
	s.expect(ring, "A2 until 02:00", "Door until 02:00 zones=1 []", "Gate until 02:00 zones=2 []", "Hatch no_lock zones=1 []")
}

func TestSecretIsTheLocksOwn(t *testing.T) {
	s := newSite(t)
	lock := must(store.Reading(t.Context(), s.db, func(tx *store.Tx) (domain.Lock, error) { return tx.LockBySerial(s.location.ID, "A1") }))
	if diff := cmp.Diff(must(s.smith.Key(lock)), must(s.smith.Key(s.ring().Units[0].Lock))); diff != "" {
		t.Error(diff)
	}
}
