package apply_test

import (
	"testing"
	"time"

	"hasp/internal/apply"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/domain/fact"
	"hasp/internal/source/scheduler"
	"hasp/internal/store"
)

func (s *site) history(name string) []domain.HistoryEntry {
	u := s.unit(name)
	return read(s, func(tx *store.Tx) ([]domain.HistoryEntry, error) { return tx.History(u.ID, u.Version, 100) })
}

func TestOnlyARealChangeIsHistory(t *testing.T) {
	s := newSite(t)
	for _, update := range []fact.Update{overdue, overdue, paidUp} {
		s.say(partner, rented("A1", "ada", update))
	}
	history := s.history("A1")
	if len(history) != 2 {
		t.Fatalf("%d entries, want the creation and the payment", len(history))
	}
	h := history[0]
	if h.Before.Outcome != access.Delinquent || h.After.Outcome != access.Active ||
		h.Before.Balance.String() != "150.00" || !h.After.Balance.IsZero() || h.Author.Name != "Tester" {
		t.Errorf("recorded %+v", h)
	}
}

func TestAPreviewWritesNothing(t *testing.T) {
	s := newSite(t)
	s.say(partner, rented("A1", "ada", paidUp))
	s.write(func(tx *store.Tx) error {
		plan, err := apply.Preview(tx, apply.Batch{Location: s.location.ID, Source: partner, Changes: []apply.Change{listed("A1", overdue)}})
		if err == nil && !plan.Units[0].LosesAccess() {
			t.Error("the preview shows no loss")
		}
		return err
	})
	s.expect("A1", access.Active)
}

func TestTheClockEndsAnOverrideAndCatchesUpAfterDowntime(t *testing.T) {
	s := newSite(t)
	s.say(partner, rented("A1", "ada", overdue), rented("A2", "ada", paidUp))
	until := s.clock.Now().Add(time.Hour)
	s.letIn("A1", until)

	s.clock.Set(until.Add(-time.Microsecond))
	s.must(scheduler.CatchUp(t.Context(), s.db))
	s.expect("A2", access.Active)

	s.clock.Set(until.Add(72 * time.Hour))
	s.must(scheduler.CatchUp(t.Context(), s.db))
	s.expect("A1", access.Delinquent)
	s.expect("A2", access.Blanket)
	o := s.overrideOfA1()
	if o.RevokeReason != domain.OverrideExpired || !o.EndedAt.Equal(until) || o.Note != "Collecting medicine" ||
		o.StateBefore != access.StateDenied || o.StateAfter != access.StatePermitted {
		t.Errorf("recorded %+v", o)
	}
}

func TestAPolicyEditDecidesEverythingAndIsKept(t *testing.T) {
	s := newSite(t)
	s.say(partner, rented("A1", "ada", overdue))
	policy := s.location.Policy
	policy.GraceDays = 90
	s.run(apply.Batch{Policy: fact.Set(policy)})
	s.expect("A1", access.Active)

	versions := read(s, func(tx *store.Tx) ([]domain.PolicyVersion, error) { return tx.PolicyHistory(s.location.ID) })
	if len(versions) != 2 || !versions[0].Policy.Equal(s.location.Policy) || !versions[1].Policy.Equal(policy) {
		t.Errorf("kept %+v", versions)
	}
}

// Rent rolls write the calendar's last day to mean "for good".
func TestNothingIsScheduledPastTheEndOfTheCalendar(t *testing.T) {
	s := newSite(t)
	s.say(partner,
		rented("A1", "ada", fact.Update{Balance: amount("150"), PaidThrough: date("9999-12-31")}),
		rented("B1", "bo", fact.Update{Lockout: yes, MoveIn: date("9999-12-31")}))
	if a1 := s.unit("A1"); a1.Decision.Outcome != access.Active || !a1.Decision.NextChangeAt.IsZero() {
		t.Errorf("A1 is %+v, want active for good", a1.Decision)
	}
	if ahead := s.unit("B1").Outlook; ahead.GainsOn.String() != "9999-12-31" || !ahead.LosesOn.IsZero() {
		t.Errorf("B1 gains access on %q and loses it on %q", ahead.GainsOn, ahead.LosesOn)
	}
}

func TestAnActivityEntrySaysWhatChanged(t *testing.T) {
	s := newSite(t)
	everything := fact.Update{Balance: amount("1"), PaidThrough: date("2026-07-31"), LockExempt: yes, Status: fact.Set("Current")}
	renamed := listed("A2", fact.Update{})
	renamed.Tenant = fact.Set(apply.Tenant{ExternalID: "ada", Details: person("Ada", "Sample", "")})
	for _, c := range []struct {
		want    string
		changes []apply.Change
	}{
		{"Added 3 units", []apply.Change{rented("A1", "ada", paidUp), rented("A2", "ada", paidUp), listed("B1", fact.Update{})}},
		{"Changed the balance and paid-through date of A1; 2 units lost access", []apply.Change{listed("A1", overdue)}},
		{"Changed the balance, paid-through date and other facts of A1; 2 units gained access", []apply.Change{listed("A1", everything)}},
		{"Changed the details of Ada Sample", []apply.Change{renamed}},
		{"Moved a tenant into B1; changed the auction flag of A2; A2 lost access", []apply.Change{rented("B1", "bo", paidUp), listed("A2", fact.Update{Auction: yes})}},
		{"Archived A2; moved the tenant out of B1", []apply.Change{{ExternalID: "#A2", Listed: no}, listed("B1", fact.Update{Occupied: no})}},
	} {
		s.say(partner, c.changes...)
		latest := read(s, func(tx *store.Tx) ([]domain.ListedActivity, error) {
			return tx.Activities(domain.Everything, store.ActivityFilter{}, 1)
		})
		if got := latest[0].Summary; got != c.want {
			t.Errorf("got  %s\nwant %s", got, c.want)
		}
	}
}
