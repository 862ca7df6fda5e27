package apply_test

import (
	"context"
	"testing"
	"time"

	"pgregory.net/rapid"

	"hasp/internal/apply"
	"hasp/internal/base/civil"
	"hasp/internal/base/fault"
	"hasp/internal/base/money"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/domain/fact"
	"hasp/internal/source/scheduler"
	"hasp/internal/store"
	"hasp/internal/store/storetest"
)

// Whatever happens, in whatever order, what is stored equals a fresh evaluation.
func TestStoredDecisionsAlwaysEqualAFreshEvaluation(t *testing.T) {
	t.Parallel()
	now := storetest.NewClock()
	db := storetest.Open(t, now.Now)
	rapid.Check(t, func(t *rapid.T) {
		m := model{openSite(t, db, now)}
		t.Repeat(map[string]func(*rapid.T){
			"staff": m.staffEdit, "more staff": m.staffEdit, "push": m.push, "event": m.event, "sweep": m.sweep,
			"override": m.override, "hardware": m.hardware, "policy": m.policy, "merge": m.merge,
			"switch source": m.switchSource, "time": m.passTime, "": m.check,
		})
	})
}

type model struct{ *site }

var modelUnits = []string{"A1", "A2", "A3", "A4", "A5"}

func maybe[T any](t *rapid.T, label string, values ...T) fact.Value[T] {
	if !rapid.Bool().Draw(t, "mention "+label) {
		return fact.Value[T]{}
	}
	return fact.Set(rapid.SampledFrom(values).Draw(t, label))
}

func (m model) drawChange(t *rapid.T, name string) apply.Change {
	today := civil.Of(m.clock.Now(), time.UTC)
	dates := []civil.Date{today.AddDays(-9), today.AddDays(-1), today, today.AddDays(2), {}}
	c := listed(name, fact.Update{
		Occupied: maybe(t, "occupied", true, true, true, false), MoveIn: maybe(t, "move-in", dates...),
		Balance: maybe(t, "balance", money.FromCents(9000), money.Amount{}), PaidThrough: maybe(t, "paid-through", dates...),
		Lockout: maybe(t, "lockout", false, true), LockExempt: maybe(t, "exempt", false, false, true),
		Auction: maybe(t, "auction", false, false, true), Unrentable: maybe(t, "unrentable", false, false, false, true),
	})
	c.Tenant = maybe(t, "tenant",
		apply.Tenant{ExternalID: "ada", Details: person("Ada", "Sample", "")}, apply.Tenant{ExternalID: "ada"},
		apply.Tenant{ExternalID: "bo", Details: person("Bo", "Fixture", "")},
		apply.Tenant{ExternalID: "ada", Unlisted: true}, apply.Tenant{})
	return c
}

func drawName(t *rapid.T) string { return rapid.SampledFrom(modelUnits).Draw(t, "unit") }

// attempt applies a batch that may well be refused, but must not fail.
func (m model) attempt(b apply.Batch) {
	if _, err := m.try(b); err != nil && !fault.Is(err, fault.Conflict) && !fault.Is(err, fault.NotFound) && !fault.Is(err, fault.Invalid) {
		m.must(err)
	}
}

func (m model) recently(t *rapid.T) time.Time {
	return m.clock.Now().Add(-time.Duration(rapid.IntRange(0, 3).Draw(t, "age")) * time.Second)
}

func (m model) units() []domain.Unit {
	return read(m.site, func(tx *store.Tx) ([]domain.Unit, error) { return tx.UnitsAt(m.location.ID) })
}

func (m model) drawUnit(t *rapid.T) domain.Unit {
	units := m.units()
	if len(units) == 0 {
		t.Skip("no units yet")
	}
	return units[rapid.IntRange(0, len(units)-1).Draw(t, "unit")]
}

func (m model) staffEdit(t *rapid.T) {
	c := m.drawChange(t, drawName(t))
	c.ExternalID, c.Listed = "", fact.Set(rapid.IntRange(0, 5).Draw(t, "archive") < 5)
	m.attempt(apply.Batch{Changes: []apply.Change{c}})
}

func (m model) push(t *rapid.T) {
	m.attempt(apply.Batch{Source: partner, Changes: []apply.Change{m.drawChange(t, drawName(t)), m.drawChange(t, drawName(t))}})
}

func (m model) event(t *rapid.T) {
	m.attempt(apply.Batch{Source: pms, ObservedAt: m.recently(t), Changes: []apply.Change{m.drawChange(t, drawName(t))}})
}

func (m model) sweep(t *rapid.T) {
	b := apply.Batch{Source: pms, Roster: true, ObservedAt: m.recently(t)}
	for _, name := range rapid.SliceOfDistinct(rapid.SampledFrom(modelUnits), rapid.ID).Draw(t, "roster") {
		b.Changes = append(b.Changes, m.drawChange(t, name))
	}
	m.attempt(b)
}

func (m model) override(t *rapid.T) {
	m.attempt(apply.Batch{Changes: []apply.Change{{Unit: m.drawUnit(t).ID, Override: fact.Set(access.Override{
		Kind:  rapid.SampledFrom([]access.OverrideKind{access.ExemptOverride, access.LockoutOverride, access.NoOverride}).Draw(t, "kind"),
		Until: rapid.SampledFrom([]time.Time{m.clock.Now().Add(5 * time.Hour), {}}).Draw(t, "until"),
	})}}})
}

func (m model) hardware(t *rapid.T) {
	m.attempt(apply.Batch{Changes: []apply.Change{{
		Unit: m.drawUnit(t).ID, Zone: maybe(t, "zone", m.ungated.ID, 0), Lock: maybe(t, "lock", append(m.locks, 0)...),
	}}})
}

func (m model) policy(t *rapid.T) {
	zone, err := civil.LoadZone(rapid.SampledFrom([]string{"America/Denver", "Pacific/Auckland"}).Draw(t, "timezone"))
	m.must(err)
	m.attempt(apply.Batch{Policy: fact.Set(access.Policy{
		Zone: zone, GraceDays: rapid.IntRange(0, 3).Draw(t, "grace"), MoveInGraceDays: rapid.IntRange(0, 2).Draw(t, "window"),
		RespectLockout: rapid.Bool().Draw(t, "lockout"), RespectLockExempt: rapid.Bool().Draw(t, "exempt"),
		BlanketDelinquency: rapid.IntRange(0, 3).Draw(t, "blanket") < 3,
	})})
}

func (m model) merge(t *rapid.T) {
	m.attempt(apply.Batch{Tenants: []apply.TenantChange{{Tenant: m.drawUnit(t).TenantID, MergeInto: m.drawUnit(t).TenantID}}})
}

func (m model) switchSource(t *rapid.T) {
	source := rapid.SampledFrom([]domain.Source{pms, partner}).Draw(t, "source")
	m.attempt(apply.Batch{Disconnect: source.Type, Source: source, Connect: true, Reads: fact.All.Without(fact.Lockout)})
}

func (m model) passTime(t *rapid.T) {
	m.clock.Advance(time.Duration(rapid.IntRange(1, 60).Draw(t, "hours")) * time.Hour)
}

// check asks the engine directly, so that it shares no grouping or loading with the apply line.
func (m model) check(t *rapid.T) {
	m.must(scheduler.CatchUp(context.Background(), m.db))
	location := read(m.site, func(tx *store.Tx) (domain.Location, error) { return tx.LocationByID(m.location.ID) })
	units := m.units()
	var counts domain.Counts
	for _, u := range units {
		var want access.Decision
		if !u.Archived() {
			group := []access.Unit{u.EngineInput()}
			for _, other := range units {
				if other.ID != u.ID && u.TenantID != 0 && other.TenantID == u.TenantID && !other.Archived() {
					group = append(group, other.EngineInput())
				}
			}
			want = location.Policy.At(m.clock.Now()).DecideOne(group, 0)
			counts[want.Outcome]++
		}
		if !u.Decision.Equal(want) || u.HasEntryPoint != (u.ZoneID != 0 && u.ZoneID != m.ungated.ID) {
			t.Fatalf("stored %+v, want %+v", u, want)
		}
		last := read(m.site, func(tx *store.Tx) ([]domain.HistoryEntry, error) { return tx.History(u.ID, u.Version+1, 1) })[0]
		if last.Version != u.Version || !last.After.Equal(&u.UnitState) || last.After.Outcome != u.Decision.Outcome {
			t.Fatalf("history ends at %+v, but the unit is %+v", last.After, u)
		}
	}
	kept := read(m.site, func(tx *store.Tx) (domain.Counts, error) {
		return tx.CountUnits(domain.Everything, domain.UnitFilter{Location: m.location.ID})
	})
	if kept != counts {
		t.Fatalf("kept counts are %v, want %v", kept, counts)
	}
}
