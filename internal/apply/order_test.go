package apply_test

import (
	"testing"
	"time"

	"hasp/internal/apply"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/domain/fact"
	"hasp/internal/store"
)

func (s *site) event(at time.Time, c apply.Change) {
	s.t.Helper()
	s.run(apply.Batch{Source: pms, ObservedAt: at, Changes: []apply.Change{c}})
}

func TestASlowSweepCannotUndoAPayment(t *testing.T) {
	s := newSite(t)
	s.sweep(s.moment(), rented("A1", "ada", overdue))
	began := s.moment()
	s.event(s.moment(), listed("A1", paidUp))

	stale := overdue
	stale.Unrentable = no
	plan := s.sweep(began, rented("A1", "ada", stale))
	s.expect("A1", access.Active)
	if got := plan.Results[0].Dropped; !got.Has(fact.Balance) || got.Has(fact.Unrentable) {
		t.Errorf("dropped %v", got.List())
	}
}

func TestTimesAdvanceEvenWhenTheValueDoesNot(t *testing.T) {
	for about, confirm := range map[string]func(*site){
		"by a sweep":  func(s *site) { s.sweep(s.moment(), rented("A1", "ada", paidUp)) },
		"by an event": func(s *site) { s.event(s.moment(), listed("A1", paidUp)) },
	} {
		t.Run(about, func(t *testing.T) {
			s := newSite(t)
			s.sweep(s.moment(), rented("A1", "ada", paidUp))
			before, late := s.unit("A1"), s.moment()
			confirm(s)
			s.event(late, listed("A1", overdue))

			after := read(s, func(tx *store.Tx) (domain.ListedUnit, error) { return tx.ListedUnit(domain.Everything, before.ULID) })
			if after.Version != before.Version || !after.EvaluatedAt.Equal(before.EvaluatedAt) {
				t.Errorf("the unit was written: %+v", after.Unit)
			}
			if !after.LastSyncedAt.After(late) {
				t.Errorf("last synced at %s, want after %s", after.LastSyncedAt, late)
			}
		})
	}
}

func TestASweepDoesNotOutrankAFactThatItCannotRead(t *testing.T) {
	s := newSite(t)
	s.run(apply.Batch{Source: pms, Connect: true, Reads: fact.All.Without(fact.Lockout)})
	s.sweep(s.moment(), rented("A1", "ada", paidUp))
	overlocked := s.moment()
	s.sweep(s.moment(), rented("A1", "ada", paidUp))
	s.event(overlocked, apply.Change{ExternalID: "#A1", Update: fact.Update{Lockout: yes}})
	s.expect("A1", access.PMSLockout)
}

func TestNewsFromBeforeATenancyEndedCannotReachTheNext(t *testing.T) {
	s := newSite(t)
	s.run(apply.Batch{Source: pms, Connect: true, Reads: fact.All.Without(fact.Lockout)})
	s.sweep(s.moment(), rented("A1", "ada", overdue))
	overlocked := s.moment()
	s.sweep(s.moment(), rented("A1", "bo", paidUp))
	s.event(overlocked, apply.Change{ExternalID: "#A1", Update: fact.Update{Lockout: yes}})
	s.expect("A1", access.Active)
}

func TestStaleNewsOfSomeoneElseBringsNoneOfTheirFacts(t *testing.T) {
	s := newSite(t)
	s.event(s.moment(), rented("A1", "ada", fact.Update{}))
	late := s.moment()
	s.event(s.moment(), rented("A1", "ada", fact.Update{}))
	s.event(late, rented("A1", "bo", overdue))
	s.expect("A1", access.Active)
}

func TestASourceWithAFastClockDoesNotBlockLaterNews(t *testing.T) {
	s := newSite(t)
	s.event(s.moment().Add(time.Hour), rented("A1", "ada", overdue))
	s.event(s.moment(), listed("A1", paidUp))
	s.expect("A1", access.Active)
}

func TestArchivingObeysTheOrder(t *testing.T) {
	s := newSite(t)
	began := s.moment()
	s.event(s.moment(), rented("A1", "ada", paidUp))
	s.sweep(began)
	s.expect("A1", access.Active)

	late := s.moment()
	s.sweep(s.moment())
	s.event(late, rented("A1", "ada", paidUp))
	plan := s.sweep(late, rented("A1", "ada", paidUp), listed("A2", fact.Update{}))
	if u := s.unit("A1"); !u.Archived() || len(plan.Units) > 0 {
		t.Errorf("older news undid a newer roster: %+v", plan.Counts())
	}
}
