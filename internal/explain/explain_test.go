package explain_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"hasp/internal/base/civil"
	"hasp/internal/base/money"
	"hasp/internal/domain"
	"hasp/internal/domain/access"
	"hasp/internal/domain/rent"
	"hasp/internal/explain"
)

var (
	now = time.Date(2026, 6, 15, 18, 0, 0, 0, time.UTC)
	at  = domain.Location{Country: "US", Policy: access.DefaultPolicy()}
)

func TestEveryOutcomeAndStepHasWords(t *testing.T) {
	for o := range access.Outcome(access.OutcomeCount) {
		if w := explain.Of(o); w.State == "" || w.Meaning == "" || (w.Title == "") != (o.Reason() == access.ReasonNone) {
			t.Errorf("%s is worded as %+v", o, w)
		}
		if o.LockedOut() && explain.Remedy(o, domain.Standalone) == "" {
			t.Errorf("%s has no remedy", o)
		}
	}
	for step := range access.Step(access.StepCount) {
		if explain.Question(step) == "" {
			t.Errorf("step %s asks nothing", step)
		}
	}
}

func TestAdviceNamesTheSourceThatKeepsTheFact(t *testing.T) {
	for source, want := range map[domain.SourceType]string{domain.Pull: "in the PMS", domain.Push: "in the partner's system", domain.Standalone: "here in Hasp"} {
		if got := explain.Remedy(access.PMSLockout, source); !strings.Contains(got, want) {
			t.Errorf("%s: got %q", source, got)
		}
	}
}

func TestEachBlockerFollowsOnFromTheLast(t *testing.T) {
	var u domain.Unit
	u.Name, u.TenantID, u.LockID = "A1", 1, 1
	u.Facts = access.Facts{Occupied: true, Lockout: true, Balance: money.MustParse("150"), PaidThrough: civil.MustParse("2026-05-12")}
	noRent := func(u *domain.Unit) (rent.Account, error) { return rent.Account{Standing: u.Standing()}, nil }
	answer, err := domain.Household{Location: at, Units: []domain.Unit{u}}.Answer(noRent, now)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for i := range answer.Blockers {
		got = append(got, explain.At(at.Place()).Blocks(answer.Blockers, i))
	}
	if want := []string{"The unit is overlocked.", "After the overlock is lifted, $150.00 is still 34 days overdue."}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestASummaryNamesWhatChanged(t *testing.T) {
	var before domain.Unit
	before.Name, before.Balance = "A1", money.MustParse("84")
	after := before
	after.Balance, after.Lockout = money.Amount{}, true
	added := &domain.UnitChange{Before: new(domain.Unit), After: after, Created: true}
	got := explain.Summary(&domain.Impact{Units: []*domain.UnitChange{{Before: &before, After: after}, added, added}})
	if want := "Added 2 units; changed the balance and lockout flag of A1"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
